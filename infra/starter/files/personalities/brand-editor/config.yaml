name: Brand editor
description: Checks each draft against truth-pack.md before a person sees it.

# A reviewer has no tool that posts. This covers anything else that is run under its name.
outbound_policy.approve_before_send: true

# To review with another model than the one in the main config.yaml:
# model: claude-opus-4-7

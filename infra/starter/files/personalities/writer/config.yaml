name: Writer
description: Drafts announcements and updates for a person to approve.

# Every post waits for a person, on every platform.
outbound_policy.approve_before_send: true
# This personality reads each draft first. Its verdict is advice: it approves nothing and blocks nothing.
outbound_policy.approver_personality: brand-editor

# To gate only some platforms, name them. Posts to the others then go out at once.
# outbound_policy.channels: telegram slack

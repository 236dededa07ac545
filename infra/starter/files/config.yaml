# The settings of this host: one "dotted.key: value" to a line. Remove the "# " before a line to use it.
# Changes apply within a second, with no restart. "ethos doctor" checks them.
schemaVersion: 1

# --- A Telegram bot that publishes for the personality "writer" ---
# Create one with @BotFather, and save its token in the file secrets/telegram/token next to this one.
# A bot that carries approval cards must be used by ethos-outbox alone. It receives taps by polling, and Telegram
# lets only one program poll a bot, so any other program that uses the same token is cut off.
# telegram.bots.0.id: writer-telegram
# telegram.bots.0.token: ${secrets:telegram/token}
# telegram.bots.0.bind.type: personality
# telegram.bots.0.bind.name: writer

# Who gets the cards and may approve them. "ethos pair telegram" prints this line with your own id.
# channel_filter.telegram.ownerUserId: 123456789

# --- A Slack app. The app token is needed only for approval cards. ---
# slack.apps.0.id: writer-slack
# slack.apps.0.botToken: ${secrets:slack/botToken}
# slack.apps.0.appToken: ${secrets:slack/appToken}
# slack.apps.0.bind.type: personality
# slack.apps.0.bind.name: writer
# channel_filter.slack.ownerUserId: U0123ABCDEF

# Then list the chats that "writer" may post to in messaging.json:
#   {"writer": ["telegram:-1001234567890", "slack:C0123ABCDEF"]}

# --- The reviewer's model: anthropic, openai, openrouter, gemini or ollama ---
# Without one, drafts still reach you, with the verdict UNAVAILABLE.
# The key is read from ANTHROPIC_API_KEY, or from the file secrets/providers/anthropic/apiKey.
# provider: anthropic
# model: claude-opus-4-7
# apiKey: ${secrets:providers/anthropic/apiKey}

# --- Delivery ---
# When a platform never says whether a post arrived, it is sent again after 10 minutes and marked as a possible
# duplicate. With "hold" it waits for you instead.
# delivery.unconfirmed: hold

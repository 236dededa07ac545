// Slack's errors share no status or prefix that tells a refusal from a fault, so each is listed by name.
import { WebAPIHTTPError, WebAPIPlatformError, WebAPIRateLimitedError, WebAPIRequestError } from '@slack/web-api';
import { SECOND } from '../../../shared/limits.ts';
import { badToken, type Failure, refusal, serverFailure, throttled, transportFailure, unreadable } from '../failure.ts';

export const LABEL = 'Slack';

const THROTTLED = /^(?:rate_?limited|message_limit_exceeded)$/;
const CREDENTIALS = /^(?:invalid_auth|not_authed|account_inactive|token_revoked|token_expired|missing_scope)$/;

/** Slack may have posted before answering any error that is not listed here, such as `internal_error`. */
const REFUSALS: readonly [RegExp, string][] = [
  [
    /^(?:(?:channel|user|team)_not_found|invalid_channel)$/,
    'Check the id, and invite the bot if the channel is private.',
  ],
  [
    /^(?:not_in_channel|no_permission|posting_to_channel_denied)$/,
    'Invite the bot to the channel with /invite, then retry.',
  ],
  [
    /^(?:file_upload_size_restricted|file_uploads_(?:except_images_)?disabled|file_type_not_allowed|storage_limit_reached)$/,
    'Ask a workspace admin to allow the file, or post without it.',
  ],
  [/^(?:alt_txt_too_large|file_not_found)$/, 'Check the file and its alt text, then retry.'],
  [
    /^(?:cant_(?:update_message|delete_message|delete_file)|edit_window_closed|block_mismatch|compliance_exports_prevent_deletion)$/,
    'The workspace does not let the bot change that message. Ask an admin, or post a follow-up.',
  ],
  [/^(?:is_archived|is_inactive)$/, 'Unarchive the channel, or propose the post to another.'],
  [
    /^(?:restricted_action\w*|(?:ekm_)?access_denied|app_access_restricted|team_access_not_granted|enterprise_is_restricted)$/,
    'Ask a workspace admin to let the bot post there.',
  ],
  [/^accesslimited$/, "Allow this host's IP address in the app's or the workspace's settings, then retry."],
  [/^slack_connect_\w+_blocked$/, 'Take the link to a Slack file, canvas or list out of the text, or ask an admin.'],
  [/^messages_tab_disabled$/, "Turn on the Messages tab under the app's App Home settings."],
  [/^(?:cannot_reply_to_message|thread_not_found)$/, 'Propose the post to another thread.'],
  [
    /^(?:no_text|msg_(?:blocks_)?too_long|invalid_blocks(?:_format)?|too_many_(?:attachments|contact_cards)|attachment_payload_limit_exceeded)$/,
    'Edit the text.',
  ],
  [
    /^(?:not_allowed_token_type|two_factor_setup_required|invalid_metadata_(?:format|schema)|metadata_(?:too_large|must_be_sent_from_app))$/,
    "Use the app's bot token, which starts with xoxb-.",
  ],
  [
    /^(?:invalid_(?:arg_name|arguments|array_arg|charset|form_data|post_type)|missing_(?:post_type|file_data)|deprecated_endpoint|method_deprecated|as_user_not_supported|send_on_behalf_not_allowed|agent_prompt_display_not_allowed|markdown_text_conflict)$/,
    'Check that no proxy changes the request, and upgrade ethos-outbox.',
  ],
];

/** Slack's name for the error. The SDK puts a whole HTML page in the same field, and that is no name. */
export function slackErrorName(error: unknown): string | undefined {
  const name = error instanceof WebAPIPlatformError ? error.data.error : undefined;
  return typeof name === 'string' && /^[a-z_]{1,60}$/.test(name) ? name : undefined;
}

export function slackFailure(error: unknown): Failure {
  if (error instanceof WebAPIRateLimitedError) return throttled(LABEL, error.retryAfter * SECOND);
  if (error instanceof WebAPIRequestError) return transportFailure(LABEL, error.original);
  if (error instanceof WebAPIHTTPError) return serverFailure(LABEL, `HTTP ${error.statusCode}`);
  const name = slackErrorName(error);
  if (!name) return unreadable(LABEL);
  if (THROTTLED.test(name)) return throttled(LABEL);
  if (name === 'org_login_required') return { kind: 'not_sent', cause: 'Slack is migrating this workspace' };
  if (CREDENTIALS.test(name)) {
    return badToken(LABEL, name, 'Install the app with the chat:write scope, and copy its bot token.');
  }
  const fix = REFUSALS.find(([pattern]) => pattern.test(name))?.[1];
  return fix ? refusal(LABEL, name, fix) : serverFailure(LABEL, name);
}

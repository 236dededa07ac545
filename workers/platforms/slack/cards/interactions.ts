import { setTimeout as sleep } from 'node:timers/promises';
import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import type { HeldBot } from '../../../../shared/config/config.ts';
import { messageOf } from '../../../../shared/errors.ts';
import { SECOND } from '../../../../shared/limits.ts';
import { escapeForSlack } from '../../../../shared/platforms/slack.ts';
import { approverOf } from '../../../cards/approver.ts';
import { CARD_ACTIONS } from '../../../cards/buttons.ts';
import { answerCommand, type Command, readCommand } from '../../../cards/commands.ts';
import { type Answer, isStoreError, NOT_AN_APPROVER, refused } from '../../../cards/decide.ts';
import type { ListenerContext } from '../../../cards/messenger.ts';
import { reply } from '../../../cards/reply.ts';
import { type Ask, answerPairingCode, answerQuestion, answerTap } from '../../../cards/taps.ts';
import { slackClient } from '../client.ts';
import { INPUT_LENGTH, modalOf, WORDS } from './blocks.ts';

/** Each app has its own direct-message channel with a person, so a channel and a timestamp name a message. */
export const SLACK_ACCOUNT = 'slack';

export interface SlackContext extends ListenerContext {
  bot: HeldBot<'slack'>;
}

export interface Envelope {
  body: unknown;
  ack(response?: object): Promise<void>;
}

/** Slack shows the person an error unless a click is acknowledged within 3 seconds. */
const ACK_WITHIN_MS = 2 * SECOND;

const TOO_LONG_TO_EDIT = `A Slack form holds ${INPUT_LENGTH} characters, and this draft is longer. Edit it in the web UI.`;

const user = z.object({ id: z.string(), username: z.string().optional() });
const click = z.object({
  type: z.literal('block_actions'),
  user,
  trigger_id: z.string(),
  container: z.object({ channel_id: z.string(), message_ts: z.string() }),
  actions: z.tuple([z.object({ value: z.string().startsWith('obx:') })]),
});
const submission = z.object({
  type: z.literal('view_submission'),
  user,
  view: z.object({
    id: z.string(),
    callback_id: z.literal('obx'),
    private_metadata: z.string(),
    state: z.object({
      values: z.object({ [WORDS]: z.object({ [WORDS]: z.object({ value: z.string().nullish() }) }) }),
    }),
  }),
});
const directMessage = z.object({
  type: z.literal('event_callback'),
  event: z.object({
    channel_type: z.literal('im'),
    channel: z.string(),
    user: z.string(),
    text: z.string(),
    bot_id: z.undefined().optional(),
  }),
});
/** Slack keeps a message that starts with a slash, and passes on only the commands that the app's manifest declares. */
const slashCommand = z.object({ command: z.string(), text: z.string(), user_id: z.string(), channel_id: z.string() });
const payload = z.discriminatedUnion('type', [click, submission, directMessage]);
const viewed = z.object({ id: z.string(), revision: z.int(), round: z.int(), contentHash: z.string().optional() });
const question = viewed.extend({ action: z.enum(CARD_ACTIONS), others: z.array(viewed).optional() });

function call(context: SlackContext, use: (client: WebClient) => Promise<object>) {
  return reply(context, (signal) => use(slackClient(context.bot.credentials, signal)));
}

/** Slack does not bring a click again, so the person is told to. */
function tryAgain({ onError }: SlackContext, error: unknown): Answer {
  onError(error);
  return refused(isStoreError(error) ? `${messageOf(error).split('. ')[0]}. Try again.` : 'That failed. Try again.');
}

/** Returns what to tell the person if the modal did not open. */
async function openModal(context: SlackContext, trigger_id: string, ask: Ask): Promise<string | undefined> {
  if ((ask.draft?.length ?? 0) > INPUT_LENGTH) return TOO_LONG_TO_EDIT;
  const opened = await call(context, (client) => client.views.open({ trigger_id, view: modalOf(ask) }));
  return opened ? undefined : 'The form could not be opened. Try again.';
}

async function handleClick(context: SlackContext, body: z.infer<typeof click>, ack: Envelope['ack']) {
  const { user, trigger_id: key, container, actions } = body;
  const message = { account: SLACK_ACCOUNT, chatId: container.channel_id, messageId: container.message_ts };
  const answering = answerTap(context, { user, data: actions[0].value, message, key }).catch((error) =>
    tryAgain(context, error),
  );
  await Promise.race([answering, sleep(ACK_WITHIN_MS, undefined, { ref: false })]);
  await ack();
  const answer = await answering;
  if (answer.kind === 'done') return;
  const text = answer.kind === 'ask' ? await openModal(context, key, answer) : answer.message;
  if (!text) return;
  const ephemeral = { channel: message.chatId, user: user.id, text: escapeForSlack(text) };
  await call(context, (client) => client.chat.postEphemeral(ephemeral));
}

async function handleSubmission(
  context: SlackContext,
  { user, view }: z.infer<typeof submission>,
  ack: Envelope['ack'],
) {
  const words = view.state.values[WORDS][WORDS].value ?? '';
  const asked = question.parse(JSON.parse(view.private_metadata));
  const answer = await approverOf(context, user)
    .then((approver) => (approver ? answerQuestion(context, approver, asked, words, view.id) : NOT_AN_APPROVER))
    .catch((error) => tryAgain(context, error));
  // An error keeps the modal open, with the person's words still in it.
  await ack(answer.kind === 'done' ? undefined : { response_action: 'errors', errors: { [WORDS]: answer.message } });
}

/** Slack writes a destination that looks like a link as `<address|what was typed>`. */
const commandIn = (text: string) => readCommand(text.replace(/<[^<>|]*\|([^<>]*)>/g, '$1'));

function commandAnswer(context: SlackContext, user: string, channel: string, command: Command) {
  return answerCommand(context, { id: user }, channel, command).catch((error) => tryAgain(context, error).message);
}

/** The acknowledgement carries the answer, which only the sender sees. */
async function handleSlashCommand(context: SlackContext, body: z.infer<typeof slashCommand>, ack: Envelope['ack']) {
  const command = commandIn(body.text) ?? { name: 'help' };
  const answer = await commandAnswer(context, body.user_id, body.channel_id, command);
  await ack({ text: escapeForSlack(answer ?? NOT_AN_APPROVER.message), mrkdwn: false });
}

async function handleMessage(context: SlackContext, body: z.infer<typeof directMessage>, ack: Envelope['ack']) {
  const { channel, user, text } = body.event;
  const paired = await answerPairingCode(context, user, text);
  await ack();
  const command = commandIn(text);
  const answer = paired ?? (command && (await commandAnswer(context, user, channel, command)));
  if (!answer) return;
  const inert = { mrkdwn: false, parse: 'none', unfurl_links: false, unfurl_media: false } as const;
  await call(context, (client) => client.chat.postMessage({ ...inert, channel, text: escapeForSlack(answer) }));
}

export async function handleEnvelope(context: SlackContext, envelope: Envelope): Promise<void> {
  // If the connection has gone, the decision still stands and the card shows it.
  const ack = (response?: object) => envelope.ack(response).catch(context.onError);
  const { data: slash } = slashCommand.safeParse(envelope.body);
  if (slash) return handleSlashCommand(context, slash, ack);
  const { data: body } = payload.safeParse(envelope.body);
  if (!body) return ack();
  if (body.type === 'block_actions') return handleClick(context, body, ack);
  if (body.type === 'view_submission') return handleSubmission(context, body, ack);
  return handleMessage(context, body, ack);
}

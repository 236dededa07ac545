import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import { answerPairing } from '../../../../queues/cards/pairing.ts';
import type { HeldBot } from '../../../../shared/config/config.ts';
import { messageOf } from '../../../../shared/errors.ts';
import { escapeForSlack } from '../../../../shared/platforms/slack.ts';
import { type Answer, type Desk, isStoreTrouble, refused } from '../../../cards/decide.ts';
import { cardCallMs, type Troubles } from '../../../cards/messenger.ts';
import { pairedMessage } from '../../../cards/pairing.ts';
import { type Asking, QUESTIONS } from '../../../cards/questions.ts';
import { type Ask, answerQuestion, answerTap } from '../../../cards/taps.ts';
import { withDeadline } from '../../../deadline.ts';
import { slackClient, slackFailure } from '../client.ts';
import { INPUT_LENGTH, modalOf, WORDS } from './blocks.ts';

/** Each app has its own direct-message channel with a person, so a channel and a timestamp name a message. */
export const SLACK_ACCOUNT = 'slack';

export interface SlackDesk extends Desk {
  bot: HeldBot<'slack'>;
  troubles: Troubles;
}

export interface Envelope {
  body: unknown;
  ack(response?: object): Promise<void>;
}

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
  event: z.object({ channel_type: z.literal('im'), channel: z.string(), user: z.string(), text: z.string() }),
});
const payload = z.discriminatedUnion('type', [click, submission, directMessage]);
const question = z.object({
  action: z.enum(Object.keys(QUESTIONS) as Asking[]),
  id: z.string(),
  revision: z.int(),
  round: z.int(),
});

/** False if it failed. */
async function call(desk: SlackDesk, use: (client: WebClient) => Promise<unknown>): Promise<boolean> {
  try {
    await withDeadline(cardCallMs(desk.store.windows), (signal) => use(slackClient(desk.bot.credentials, signal)));
    return true;
  } catch (error) {
    desk.troubles.report(slackFailure(error).cause);
    return false;
  }
}

/** Slack does not bring a click again, so the person is told to. */
function tryAgain({ troubles }: SlackDesk, error: unknown): Answer {
  troubles.report(error);
  return refused(isStoreTrouble(error) ? `${messageOf(error).split('. ')[0]}. Try again.` : 'That failed. Try again.');
}

/** Returns what to tell the person if the modal did not open. */
async function openModal(desk: SlackDesk, trigger_id: string, ask: Ask): Promise<string | undefined> {
  if (ask.question.action === 'edit' && ask.text.length > INPUT_LENGTH) return TOO_LONG_TO_EDIT;
  const opened = await call(desk, (client) => client.views.open({ trigger_id, view: modalOf(ask) }));
  return opened ? undefined : 'The form could not be opened. Try again.';
}

async function handleClick(desk: SlackDesk, body: z.infer<typeof click>, ack: Envelope['ack']) {
  const { user: person, trigger_id: key, container, actions } = body;
  const place = { account: SLACK_ACCOUNT, chatId: container.channel_id, messageId: container.message_ts };
  const answer = await answerTap(desk, { person, data: actions[0].value, place, key }).catch((error) =>
    tryAgain(desk, error),
  );
  await ack();
  if (answer.kind === 'done') return;
  const text = answer.kind === 'ask' ? await openModal(desk, key, answer) : answer.message;
  if (!text) return;
  const whisper = { channel: place.chatId, user: person.id, text: escapeForSlack(text) };
  await call(desk, (client) => client.chat.postEphemeral(whisper));
}

async function handleSubmission(desk: SlackDesk, { user, view }: z.infer<typeof submission>, ack: Envelope['ack']) {
  const words = view.state.values[WORDS][WORDS].value ?? '';
  const asked = question.parse(JSON.parse(view.private_metadata));
  const answer = await answerQuestion(desk, user, asked, words, view.id).catch((error) => tryAgain(desk, error));
  // An error keeps the modal open, with the person's words still in it.
  await ack(answer.kind === 'done' ? undefined : { response_action: 'errors', errors: { [WORDS]: answer.message } });
}

export async function handleEnvelope(desk: SlackDesk, envelope: Envelope): Promise<void> {
  // If the connection has gone, the decision still stands and the card shows it.
  const ack = (response?: object) => envelope.ack(response).catch(desk.troubles.report);
  const { data: body } = payload.safeParse(envelope.body);
  if (!body) return ack();
  if (body.type === 'block_actions') return handleClick(desk, body, ack);
  if (body.type === 'view_submission') return handleSubmission(desk, body, ack);
  const { channel, user, text } = body.event;
  const paired = await answerPairing(desk.store, 'slack', text, user);
  await ack();
  if (paired) await call(desk, (client) => client.chat.postMessage({ channel, text: pairedMessage(user) }));
}

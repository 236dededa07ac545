// What agents and people do to one draft. Every request and its answer goes into the draft's record.
import { setTimeout as sleep } from 'node:timers/promises';
import { CHATS } from './platforms.ts';
import { textOf } from './texts.ts';

/** Each step waits for the one before, and the actions within a step race. */
const STORIES = [
  ...Array(6).fill([['approve']]),
  [['approve', 'approve']],
  [['approve', 'edit']],
  [['approve', 'edit'], ['approve']],
  [['edit'], ['approve as first read']],
  [['approve'], ['edit']],
  [['approve'], ['edit'], ['approve']],
  [['approve', 'revoke']],
  [['approve'], ['revoke']],
  [['approve'], ['revoke'], ['replay']],
  [['approve'], ['revoke', 'hold'], ['approve']],
  [['approve', 'hold']],
  [['approve', 'reject']],
  [['edit', 'edit'], ['approve']],
  [],
];

const REQUESTS = {
  approve: ['decide', { decision: 'approve' }],
  reject: ['decide', { decision: 'reject' }],
  hold: ['decide', { decision: 'hold', reason: 'waiting for the figures' }],
  edit: ['edit', {}],
  revoke: ['revoke', {}],
  retry: ['retry', {}],
  delivered: ['resolve', { outcome: 'delivered', revision: undefined }],
  resend: ['resolve', { outcome: 'resend', revision: undefined }],
  abandon: ['resolve', { outcome: 'abandon', revision: undefined }],
};

/** A person acts on the draft. Returns a function that sends the very same request again. */
export async function act(person, draft, action, fields, options) {
  const [operation, terms] = REQUESTS[action];
  const wording = action === 'edit' ? ++draft.wordings : undefined;
  const body = wording && { body: textOf(draft.number, wording, draft.words) };
  const input = { id: draft.id, idempotencyKey: `${draft.number}-${++draft.requests}`, ...fields, ...terms, ...body };
  const { answer, ...asked } = await person.ask(operation, input, options);
  if (answer) draft.revision = Math.max(draft.revision, answer.item.revision);
  const record = { action, revision: fields.revision, wording, ...asked };
  draft.actions.push(record);
  // A repeat of an acknowledged request must change nothing, so it has no record.
  return () => answer && person.ask(operation, input);
}

export async function liveOneDraft({ agent, person, bots, history }, number, random) {
  const bot = random.pick(bots);
  const direct = random.chance(0.15);
  const draft = {
    number,
    direct,
    personality: direct ? 'herald' : 'writer',
    platform: bot.platform,
    bot: bot.id,
    token: bot.token,
    chat: bot.chat(random.below(CHATS)),
    words: random.chance(0.06) ? 500 + random.below(400) : 3,
    /** Whether a person answers when it is unconfirmed, or leaves it to the ledger. */
    attended: random.chance(0.3),
    ...{ revision: 1, wordings: 0, requests: 0, actions: [] },
  };
  history.drafts[number] = draft;

  const proposal = {
    personality: draft.personality,
    platform: draft.platform,
    bot: draft.bot,
    target: draft.chat,
    subject: bot.platform === 'email' ? 'News' : undefined,
    body: textOf(number, 0, draft.words),
    idempotencyKey: `draft-${number}`,
  };
  const { answer, start, end } = await agent.ask('propose', proposal);
  if (!answer) throw new Error(`Draft ${number} was refused.`);
  Object.assign(draft, { id: answer.item.id, proposed: { start, end } });

  let replay;
  for (const step of direct ? [] : random.pick(STORIES)) {
    const racing = step.map(async (name) => {
      if (name === 'replay') return replay();
      const options = { impatient: random.chance(0.2) };
      const revision = name === 'approve as first read' ? 1 : draft.revision;
      if (step.length > 1) await sleep(random.below(4));
      const again = await act(person, draft, name.split(' ')[0], { revision }, options);
      replay ??= again;
    });
    await Promise.all(racing);
  }
  if (random.chance(0.05)) await agent.ask('propose', proposal);
}

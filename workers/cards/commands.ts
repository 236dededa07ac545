// What the card bot answers to pending, pause, resume and help. Each acts with the sender's own rights.
import { apiFor } from '../../queues/api.ts';
import { addLabels, readCardItem, readCardItems } from '../../queues/cards/items.ts';
import { readLabel } from '../../queues/chats.ts';
import { countItems } from '../../queues/listing.ts';
import { readPauses } from '../../queues/pauses.ts';
import { clip, describeScope, destinationOf, destinationsLabel, plural, votesLine } from '../../shared/describe.ts';
import { OutboxError } from '../../shared/errors.ts';
import type { PauseScope } from '../../shared/fleet.ts';
import { destinationNamed, withoutName } from '../../shared/model/destinations.ts';
import type { Item } from '../../shared/model/item.ts';
import { maySee, type Principal } from '../../shared/principal.ts';
import { type ChatUser, identify } from './approver.ts';
import { isStoreError } from './decide.ts';
import type { CardContext } from './messenger.ts';
import { readerOf } from './read-content.ts';
import { cardLine } from './shown-text.ts';
import { shownHold } from './status.ts';
import { subjectOf } from './subject.ts';

/** `/pause_obx_…` is one word, so that Telegram makes it a link to tap. In a group, `@bot` may follow. */
const COMMAND = /^\s*\/?(pending|pause|resume|help)(?:_(obx_\w+))?(?:@\w+)?(?:\s+(\S+)(?:\s+(.*))?)?\s*$/is;
const MAX_LISTED = 10;
const LINE_LENGTH = 300;

export interface Command {
  name: 'pending' | 'pause' | 'resume' | 'help';
  /** A personality, a destination or an item's id. */
  what?: string | undefined;
  reason?: string | undefined;
}

export function readCommand(text: string): Command | undefined {
  const [, name, ...rest] = COMMAND.exec(text) ?? [];
  const [what, ...reason] = rest.filter(Boolean);
  return name
    ? { name: name.toLowerCase() as Command['name'], what, reason: reason.join(' ') || undefined }
    : undefined;
}

export const namesItem = ({ what }: Command) => what?.startsWith('obx_') === true;

function help(
  { messenger: { commandPrefix: prefix } }: CardContext,
  { name, role, personalities }: Principal,
): string[] {
  const [one, all] =
    role === 'admin' ? ['a personality or a destination', 'everything'] : ['a personality', 'all of yours'];
  return [
    `You are ${name}, an ${role} for ${personalities?.join(', ') ?? 'every personality'}.`,
    `${prefix}pending lists what waits for a decision.`,
    `${prefix}pause stops publishing for ${all}. To stop only ${one}, name it. A reason may follow the name.`,
    `${prefix}resume lifts such a pause.`,
    'To decide on a draft, use the buttons on its card.',
  ];
}

async function pending(context: CardContext, principal: Principal): Promise<string[]> {
  const { store, config } = context;
  const [listed, count] = await Promise.all([
    apiFor(context, principal).list({ state: 'awaiting_approval', order: 'oldest', limit: 5 * MAX_LISTED }),
    countItems(store, { states: ['awaiting_approval'], personalities: principal.personalities }),
  ]);
  if (count === 0) return ['Nothing waits for a decision.'];
  const ids = listed.items.map(({ id }) => id);
  const items = (await readCardItems(store, ids)).filter((item) => item !== undefined);
  const [reader] = await Promise.all([readerOf(context), addLabels(store, items)]);
  const subjects = [...new Set(items.map(subjectOf))].slice(0, MAX_LISTED);
  const entries = subjects.map((subject) => items.filter((item) => subjectOf(item) === subject));
  const lines = entries.map((members) => {
    const item = members[0] as Item;
    const hold = shownHold(item, reader);
    const what = `• ${item.id} ${item.personalityId} → ${destinationsLabel(members)}`;
    return [what, hold && `on hold for ${hold.owner}`, votesLine(item)].filter(Boolean).join('; ');
  });
  const unlisted = count - entries.flat().length;
  const rest = `…and ${plural(unlisted, 'more item')}: ${config.current().webUrl ?? 'ethos outbox review'}`;
  return ['Waiting for a decision, oldest first:', ...lines, ...(unlisted > 0 ? [rest] : [])];
}

/** An item's route is its destination. That may be shared, so for an approver it is their own personality. */
async function scopesOf(context: CardContext, principal: Principal, command: Command): Promise<PauseScope[]> {
  const { name, what } = command;
  const isAdmin = principal.role === 'admin';
  if (what && namesItem(command)) {
    const { item } = await apiFor(context, principal).show({ id: what });
    return [isAdmin ? { target: destinationOf(item) } : { personality: item.personalityId }];
  }
  const config = context.config.current();
  const known = [...config.personalities.keys(), ...config.allowlist.keys()];
  if (what) {
    const isTarget = what.includes(':') || (destinationNamed(config, what) && !known.includes(what));
    return [isTarget ? { target: withoutName(config, what) } : { personality: what }];
  }
  if (isAdmin) return [{}];
  const names =
    name === 'resume'
      ? (await readPauses(context.store)).flatMap(({ personality }) => personality ?? [])
      : (principal.personalities ?? known);
  return [...new Set(names)].filter((one) => maySee(principal, one)).map((personality) => ({ personality }));
}

/** A refusal is an answer too. A store that cannot be reached is not. */
function orRefusal(lines: Promise<string[]>): Promise<string[]> {
  return lines.catch((error) => {
    if (error instanceof OutboxError && !isStoreError(error)) return [error.message];
    throw error;
  });
}

async function pauseOrResume(context: CardContext, principal: Principal, command: Command): Promise<string[]> {
  const api = apiFor(context, principal);
  const reason = command.reason ?? `paused from a chat${namesItem(command) ? `, about ${command.what}` : ''}`;
  async function change(scope: PauseScope) {
    const what = describeScope({ ...scope, ...(await readLabel(context, scope.target)) });
    if (command.name === 'resume') {
      const { pauses } = await api.resume(scope);
      const left = pauses.length > 0 ? ` Still paused: ${pauses.map(describeScope).join(', ')}.` : '';
      return [`Resumed ${what}.${left}`];
    }
    const { open, note } = await api.pause({ ...scope, reason });
    const begun = open.length > 0 ? ` ${plural(open.length, 'send')} had already begun.` : '';
    return [`Paused ${what}.${begun}`, ...(note ? [note] : [])];
  }
  const lines: string[] = [];
  for (const scope of await scopesOf(context, principal, command)) lines.push(...(await orRefusal(change(scope))));
  return lines.length > 0 ? lines : [`You have no personality to ${command.name}.`];
}

/** Whether the command pauses an item that was escalated to this user, or to the chat in which they wrote. */
async function answersEscalation(context: CardContext, contacts: string[], command: Command, sender?: Principal) {
  const { config, bot } = context;
  const isContact = config
    .current()
    .notify.escalateTo.some(({ platform, target }) => platform === bot.platform && contacts.includes(target));
  const item =
    isContact &&
    command.name === 'pause' &&
    namesItem(command) &&
    (await readCardItem(context.store, command.what ?? ''));
  if (!item || (sender && !maySee(sender, item.personalityId))) return false;
  const { rows } = await apiFor(context, { name: 'cards', role: 'approver' }).history({
    id: item.id,
    from: item.revision,
  });
  return rows.some(({ code }) => code === 'outbox.escalate');
}

async function linesFor(context: CardContext, user: ChatUser, chatId: string, command: Command) {
  const found = await identify(context, user);
  if (found === 'ended') return undefined;
  const principal = found === 'stranger' ? undefined : found.principal;
  if (await answersEscalation(context, [user.id, chatId], command, principal)) {
    // The contact has an admin's right for this one pause, which only an admin can then lift.
    return pauseOrResume(context, { name: `${context.bot.platform}:${user.id}`, ...principal, role: 'admin' }, command);
  }
  if (!principal) return undefined;
  if (command.name === 'help') return help(context, principal);
  return orRefusal(
    command.name === 'pending' ? pending(context, principal) : pauseOrResume(context, principal, command),
  );
}

/** Nothing, for someone who may not give the command. Throws if the store cannot be reached. */
export async function answerCommand(context: CardContext, user: ChatUser, chatId: string, command: Command) {
  const lines = await linesFor(context, user, chatId, command);
  const text = lines?.map((line) => clip(cardLine(line, context.messenger), LINE_LENGTH)).join('\n');
  return text && clip(text, (MAX_LISTED + 3) * LINE_LENGTH);
}

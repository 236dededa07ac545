import { readUpTo } from '../../../shared/api/pages.ts';
import type { OutboxApi } from '../../../shared/api/schemas.ts';
import { destinationLabel } from '../../../shared/describe.ts';
import { OutboxError } from '../../../shared/errors.ts';
import {
  ACTION_NAMES,
  ACTIONS,
  type ActionName,
  doneLine,
  isResendRequested,
  labelFor,
} from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import type { State } from '../../../shared/model/life-cycle.ts';
import { commonActions, revisedSince } from '../../../shared/model/several.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { itemPage } from '../item-view.ts';
import { Keyboard, type Terminal } from './keyboard.ts';
import { type Entry, type NamedAction, promptsFor, takeAction } from './take-action.ts';

export interface Scope {
  personality?: string;
  all?: boolean;
}

/** How many items came to each end, such as `approved` or `skipped`. */
type Tally = Record<string, number>;

interface ReviewSession {
  api: OutboxApi;
  keyboard: Keyboard;
  terminal: Terminal;
  /** In the order in which they are shown. */
  stages: State[][];
  /** The ids and rounds dealt with. An item comes up again only if it comes before a person anew. */
  seen: Set<string>;
  tally: Tally;
}

const roundOf = ({ id, round }: Item) => `${id} ${round}`;
const needsPerson = ({ stages }: ReviewSession, item: Item) =>
  stages.flat().includes(item.state) && !isResendRequested(item);
const say = ({ terminal }: ReviewSession, text: string) => void terminal.output.write(`${text}\n`);

/** What can be done to all of a group in one step. For the rest, its items are taken one by one. */
const FOR_GROUPS: ActionName[] = ['approve', 'edit', 'format', 'schedule', 'move', 'request-change', 'hold', 'reject'];

/**
 * The ids of each entry. Oldest first within a stage, since posts to a chat go out in the order of their approval. The
 * waiting items of a group are one entry.
 */
async function queueOf(session: ReviewSession, personality: string | undefined): Promise<string[][]> {
  const queue = new Map<string, string[]>();
  for (const states of session.stages) {
    const read = (place: object) =>
      session.api.list({ state: states.join(','), order: 'oldest', personality, ...place });
    for (const item of (await readUpTo(Infinity, read, ({ items }) => items)).entries) {
      if (!needsPerson(session, item) || session.seen.has(roundOf(item))) continue;
      const key = (item.state === 'awaiting_approval' && item.groupId) || item.id;
      queue.set(key, [...(queue.get(key) ?? []), item.id]);
    }
  }
  return [...queue.values()];
}

function actionsFor(entry: Entry, ladders: string[]): NamedAction[] {
  const offered = commonActions(
    entry.map(({ item }) => ACTION_NAMES.filter((name) => ACTIONS[name].isOffered(item, ladders))),
  );
  const [only, second] = entry;
  if (only && !second) return offered.map((name) => ({ ...ACTIONS[name], name, label: labelFor(name, only.item) }));
  // An edit of all starts from one text, and would overwrite a different one.
  const isOneText = new Set(entry.map(({ revision }) => revision.text)).size === 1;
  return offered
    .filter((name) => FOR_GROUPS.includes(name) && (name !== 'edit' || isOneText))
    .map((name) => ({ ...ACTIONS[name], name }));
}

async function choose(session: ReviewSession, entry: Entry, ladders: string[]) {
  const { keyboard } = session;
  const isGroup = entry.length > 1;
  const actions = actionsFor(entry, ladders);
  const menu = actions.map(({ key, label, phrase }) => `[${key}] ${phrase ?? label.toLowerCase()}`);
  const forGroup = isGroup ? ['[x] leave some out'] : [];
  say(
    session,
    (isGroup ? `For all ${entry.length}: ` : '') + [...menu, ...forGroup, '[s] skip', '[q] quit'].join('  '),
  );
  for (let warned = false; ; ) {
    const press = await keyboard.next();
    if (!press || press.key === 'q') return 'quit';
    if (press.key === 's') return 'skip';
    if (press.key === 'x' && isGroup) return 'leave out';
    const action = actions.find(({ key }) => key === press.key);
    // A key that asks a question acts at once, so that what is typed next answers it.
    const kind = action && promptsFor(action, entry)[0]?.kind;
    const asks = kind !== undefined && kind !== 'text';
    if (action && press.deliberate && (asks || (await keyboard.guard.isAlone()))) return action;
    // An action's key that merely came too early is no sign of typing.
    if (!action || press.deliberate) keyboard.guard.recordTyping();
    if (warned || (!action && press.key)) continue;
    say(session, 'Ignored: that was typed ahead, part of a word, or pasted. Wait a moment, then press one key.');
    warned = true;
  }
}

async function present(session: ReviewSession, entry: Entry, position: string, remark: string) {
  const page = (await Promise.all(entry.map((shown) => itemPage(shown, { terminal: true, hints: false })))).join(
    '\n\n',
  );
  const places = entry.map(({ item }) =>
    revealLine(`${item.id} revision ${item.revision} → ${destinationLabel(item)}`),
  );
  const scrolls = page.split('\n').length + places.length + 3 > (session.terminal.output.rows ?? Infinity);
  const numbered = places.map((place, index) => `\n  ${index + 1}. ${place}`).join('');
  const where = entry.length > 1 ? `one draft for ${entry.length} destinations${numbered}` : places[0];
  say(session, `\n${page}\n\n${remark}${position}: ${where}${scrolls ? ' (scroll up to read it all)' : ''}`);
}

/** The ids that stay in the entry. Those left out go on waiting, and come up later. */
async function leaveSomeOut({ keyboard }: ReviewSession, entry: Entry): Promise<string[] | undefined> {
  const typed = (await keyboard.ask('Leave out which? Their numbers, such as 2 3: ')) ?? '';
  const numbers = typed.split(/[\s,]+/).map(Number);
  const kept = entry.filter((_, index) => !numbers.includes(index + 1)).map(({ item }) => item.id);
  return kept.length > 0 && numbers.every((number) => entry[number - 1]) ? kept : undefined;
}

/** Shows the entry as it is now, until it is decided or skipped. False if the person quits. */
async function review(session: ReviewSession, given: string[], position: string): Promise<boolean> {
  const { api, keyboard, seen, tally } = session;
  const count = (end: string) => {
    tally[end] = (tally[end] ?? 0) + 1;
  };
  for (let remark = '', ids = given; ; ) {
    const [all, { ladders }] = await Promise.all([Promise.all(ids.map((id) => api.show({ id }))), api.trust({})]);
    const entry = all.filter(({ item }) => needsPerson(session, item));
    for (const { item } of all)
      if (!needsPerson(session, item)) remark += `${item.id} is now ${item.state}, and needs nothing from you.\n`;
    if (entry.length === 0) {
      say(session, remark.trimEnd());
      return true;
    }
    ids = entry.map(({ item }) => item.id);
    await present(session, entry, position, remark);

    const choice = await choose(session, entry, ladders);
    if (choice === 'quit') return false;
    if (choice === 'skip') {
      for (const { item } of entry) {
        seen.add(roundOf(item));
        count('skipped');
      }
      return true;
    }
    if (choice === 'leave out') {
      const kept = await leaveSomeOut(session, entry);
      remark = kept
        ? 'The others go on waiting, and come up later.\n'
        : `Nothing was left out: give some of the numbers 1 to ${ids.length}.\n`;
      ids = kept ?? ids;
      continue;
    }
    try {
      const items = await takeAction(api, keyboard, choice, entry);
      remark = 'Nothing was changed.\n';
      if (!items) continue;
      const viewed = entry.map(({ item }) => item);
      const isEdit = !choice.publishes && revisedSince(viewed, items).length > 0;
      for (const item of items) {
        const isVote = choice.publishes && item.missingVotes;
        count(isVote ? 'voted for' : choice.participle);
        if (isEdit) continue;
        seen.add(roundOf(item));
        say(session, `${item.id}: ${isVote ? revealLine(doneLine(choice, item)) : `${choice.participle}.`}`);
      }
      if (!isEdit) return true;
      remark = 'Edited. The new revision is not approved yet.\n';
    } catch (error) {
      if (!(error instanceof OutboxError)) throw error;
      remark = `${error.code === 'UNCERTAIN' ? '' : `Not ${choice.participle}: `}${revealLine(error.message)}\n`;
    }
  }
}

/** Steps through whatever needs a person, including what arrives meanwhile. */
export async function triage(api: OutboxApi, terminal: Terminal, { personality, all }: Scope): Promise<Tally> {
  const stages: State[][] = [['failed', 'unconfirmed'], ['awaiting_approval']];
  if (all) stages.push(['awaiting_review', 'approved'], ['changes_requested']);
  const session: ReviewSession = {
    api,
    terminal,
    stages,
    keyboard: new Keyboard(terminal),
    seen: new Set(),
    tally: {},
  };
  try {
    for (;;) {
      const queue = await queueOf(session, personality);
      if (queue.length === 0) {
        say(session, 'Nothing more needs you.');
        return session.tally;
      }
      for (const [index, ids] of queue.entries()) {
        if (!(await review(session, ids, `${index + 1} of ${queue.length}`))) return session.tally;
      }
    }
  } finally {
    session.keyboard.release();
  }
}

import { readUpTo } from '../../../shared/api/pages.ts';
import type { OutboxApi } from '../../../shared/api/schemas.ts';
import { destinationOf } from '../../../shared/describe.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { ACTIONS, type ItemAction, isResendRequested, offeredActions } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import type { State } from '../../../shared/model/life-cycle.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { itemPage } from '../item-view.ts';
import { Keyboard, type Terminal } from './keyboard.ts';
import { takeAction } from './take-action.ts';

export interface Scope {
  personality?: string;
  all?: boolean;
}

/** How many items came to each end, such as `approved` or `skipped`. */
export type Tally = Record<string, number>;

interface ReviewSession {
  api: OutboxApi;
  keyboard: Keyboard;
  terminal: Terminal;
  /** In the order in which they are shown. */
  groups: State[][];
  /** The ids and rounds dealt with. An item comes up again only if it comes before a person anew. */
  seen: Set<string>;
  tally: Tally;
}

const roundOf = ({ id, round }: Item) => `${id} ${round}`;
const needsPerson = ({ groups }: ReviewSession, item: Item) =>
  groups.flat().includes(item.state) && !isResendRequested(item);
const say = ({ terminal }: ReviewSession, text: string) => void terminal.output.write(`${text}\n`);

/** Oldest first within a group, since posts to a chat go out in the order of their approval. */
async function queueOf(session: ReviewSession, personality: string | undefined): Promise<Item[]> {
  const queue: Item[][] = [];
  for (const states of session.groups) {
    const read = (place: object) => session.api.list({ state: states.join(','), personality, ...place });
    const { entries } = await readUpTo(Infinity, read, ({ items }) => items);
    queue.push(entries.reverse());
  }
  return queue.flat().filter((item) => needsPerson(session, item) && !session.seen.has(roundOf(item)));
}

async function choose(session: ReviewSession, item: Item, ladders: string[]): Promise<ItemAction | 'skip' | 'quit'> {
  const { keyboard } = session;
  const actions = offeredActions(item, ladders).map((name) => ACTIONS[name]);
  const menu = actions.map(({ key, label, phrase }) => `[${key}] ${phrase ?? label.toLowerCase()}`);
  say(session, [...menu, '[s] skip', '[q] quit'].join('  '));
  for (let warned = false; ; ) {
    const press = await keyboard.next();
    if (!press || press.key === 'q') return 'quit';
    if (press.key === 's') return 'skip';
    const action = actions.find(({ key }) => key === press.key);
    // A key that asks a question acts at once, so that what is typed next answers it.
    const kind = action?.prompt(item)?.kind;
    const asks = kind !== undefined && kind !== 'text';
    if (action && press.deliberate && (asks || (await keyboard.guard.isAlone()))) return action;
    // An action's key that merely came too early is no sign of typing.
    if (!action || press.deliberate) keyboard.guard.recordTyping();
    if (warned || (!action && press.key)) continue;
    say(session, 'Ignored: that was typed ahead, part of a word, or pasted. Wait a moment, then press one key.');
    warned = true;
  }
}

/** Shows the item as it is now, until it is decided or skipped. False if the person quits. */
async function review(session: ReviewSession, id: string, position: string): Promise<boolean> {
  const { api, keyboard, terminal, seen, tally } = session;
  const count = (end: string) => {
    tally[end] = (tally[end] ?? 0) + 1;
  };
  for (let remark = ''; ; ) {
    const [shown, { ladders }] = await Promise.all([api.show({ id }), api.trust({})]);
    const { item } = shown;
    if (!needsPerson(session, item)) {
      say(session, `${remark}${id} is now ${item.state}, and needs nothing from you.`);
      return true;
    }
    const page = itemPage(shown, { terminal: true, hints: false });
    const scrolls = page.split('\n').length + 4 > (terminal.output.rows ?? Infinity);
    const where = revealLine(`${position}: ${id} revision ${item.revision} → ${destinationOf(item)}`);
    say(session, `\n${page}\n\n${remark}${where}${scrolls ? ' (scroll up to read it all)' : ''}`);

    const choice = await choose(session, item, ladders);
    if (choice === 'quit') return false;
    if (choice === 'skip') {
      seen.add(roundOf(item));
      count('skipped');
      return true;
    }
    try {
      const result = await takeAction(api, keyboard, choice, shown);
      remark = 'Nothing was changed.\n';
      if (!result) continue;
      count(choice.participle);
      remark = 'Edited. The new revision is not approved yet.\n';
      if (result.item.revision > item.revision) continue;
      seen.add(roundOf(result.item));
      say(session, `${id}: ${choice.participle}.`);
      return true;
    } catch (error) {
      if (!(error instanceof OutboxError)) throw error;
      remark = `${error.code === 'UNCERTAIN' ? '' : `Not ${choice.participle}: `}${revealLine(error.message)}\n`;
    }
  }
}

/** Steps through whatever needs a person, including what arrives meanwhile. */
export async function triage(api: OutboxApi, terminal: Terminal, { personality, all }: Scope): Promise<Tally> {
  const groups: State[][] = [['failed', 'unconfirmed'], ['awaiting_approval']];
  if (all) groups.push(['awaiting_review', 'changes_requested', 'approved']);
  const session: ReviewSession = {
    api,
    terminal,
    groups,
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
      for (const [index, { id }] of queue.entries()) {
        if (!(await review(session, id, `${index + 1} of ${queue.length}`))) return session.tally;
      }
    }
  } finally {
    session.keyboard.release();
  }
}

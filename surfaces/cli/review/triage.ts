import { readUpTo } from '../../../shared/api/pages.ts';
import type { OutboxApi } from '../../../shared/api/schemas.ts';
import { destinationOf } from '../../../shared/describe.ts';
import { OutboxError } from '../../../shared/errors.ts';
import type { Item } from '../../../shared/item.ts';
import type { State } from '../../../shared/life-cycle.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { itemPage } from '../item-view.ts';
import { type Choice, choicesFor } from './choices.ts';
import { Keyboard, type Terminal } from './keyboard.ts';

export interface Scope {
  personality?: string;
  all?: boolean;
}

/** How many items came to each end, such as `approved` or `skipped`. */
export type Tally = Record<string, number>;

interface Sitting {
  api: OutboxApi;
  keyboard: Keyboard;
  terminal: Terminal;
  /** In the order in which they are shown. */
  groups: State[][];
  /** The ids and rounds dealt with. An item comes up again only if it comes before a person anew. */
  seen: Set<string>;
  tally: Tally;
}

const markOf = ({ id, round }: Item) => `${id} ${round}`;
const needsPerson = ({ groups }: Sitting, item: Item) => groups.flat().includes(item.state) && item.resend !== 'person';
const say = ({ terminal }: Sitting, text: string) => void terminal.output.write(`${text}\n`);

/** Oldest first within a group, since posts to a chat go out in the order of their approval. */
async function queueOf(sitting: Sitting, personality: string | undefined): Promise<Item[]> {
  const queue: Item[][] = [];
  for (const states of sitting.groups) {
    const read = (place: object) => sitting.api.list({ state: states.join(','), personality, ...place });
    const { entries } = await readUpTo(Infinity, read, ({ items }) => items);
    queue.push(entries.reverse());
  }
  return queue.flat().filter((item) => needsPerson(sitting, item) && !sitting.seen.has(markOf(item)));
}

async function choose(sitting: Sitting, choices: Choice[]): Promise<Choice | 'skip' | 'quit'> {
  say(sitting, [...choices.map(({ key, label }) => `[${key}] ${label}`), '[s] skip', '[q] quit'].join('  '));
  for (let warned = false; ; ) {
    const press = await sitting.keyboard.next();
    if (!press || press.key === 'q') return 'quit';
    if (press.key === 's') return 'skip';
    const choice = choices.find(({ key }) => key === press.key);
    if (choice && press.deliberate) return choice;
    if (warned || (!choice && press.key)) continue;
    say(sitting, 'Ignored: that was typed ahead or pasted. Read the item, then press one key.');
    warned = true;
  }
}

/** Shows the item as it is now, until it is decided or skipped. False if the person quits. */
async function review(sitting: Sitting, id: string, position: string): Promise<boolean> {
  const { api, keyboard, terminal, seen, tally } = sitting;
  const count = (end: string) => {
    tally[end] = (tally[end] ?? 0) + 1;
  };
  for (let remark = ''; ; ) {
    const [shown, { ladders }] = await Promise.all([api.show({ id }), api.trust({})]);
    const { item } = shown;
    if (!needsPerson(sitting, item)) {
      say(sitting, `${remark}${id} is now ${item.state}, and needs nothing from you.`);
      return true;
    }
    const page = itemPage(shown, { terminal: true, hints: false });
    const scrolls = page.split('\n').length + 4 > (terminal.output.rows ?? Infinity);
    const where = revealLine(`${position}: ${id} revision ${item.revision} → ${destinationOf(item)}`);
    say(sitting, `\n${page}\n\n${remark}${where}${scrolls ? ' (scroll up to read it all)' : ''}`);

    const choice = await choose(sitting, choicesFor(item, ladders));
    if (choice === 'quit') return false;
    if (choice === 'skip') {
      seen.add(markOf(item));
      count('skipped');
      return true;
    }
    try {
      const result = await choice.act({ ...shown, api, keyboard });
      remark = 'Nothing was changed.\n';
      if (!result) continue;
      count(choice.done);
      remark = 'Edited. The new revision is not approved yet.\n';
      if (result.item.revision > item.revision) continue;
      seen.add(markOf(result.item));
      say(sitting, `${id}: ${choice.done}.`);
      return true;
    } catch (error) {
      if (!(error instanceof OutboxError)) throw error;
      remark = `${error.code === 'UNCERTAIN' ? '' : `Not ${choice.done}: `}${revealLine(error.message)}\n`;
    }
  }
}

/** Steps through whatever needs a person, including what arrives meanwhile. */
export async function triage(api: OutboxApi, terminal: Terminal, { personality, all }: Scope): Promise<Tally> {
  const groups: State[][] = [['failed', 'unconfirmed'], ['awaiting_approval']];
  if (all) groups.push(['awaiting_review', 'changes_requested', 'approved']);
  const sitting: Sitting = { api, terminal, groups, keyboard: new Keyboard(terminal), seen: new Set(), tally: {} };
  try {
    for (;;) {
      const queue = await queueOf(sitting, personality);
      if (queue.length === 0) {
        say(sitting, 'Nothing more needs you.');
        return sitting.tally;
      }
      for (const [index, { id }] of queue.entries()) {
        if (!(await review(sitting, id, `${index + 1} of ${queue.length}`))) return sitting.tally;
      }
    }
  } finally {
    sitting.keyboard.release();
  }
}

// Brings items in from a backup or from Ethos. Where each comes to stand is decided in lua/archive/restore-items.lua.
import { cardBotFor, ownerOf } from '../../shared/approvers.ts';
import type { Config } from '../../shared/config/config.ts';
import { contentHash } from '../../shared/content-hash.ts';
import { FINISHED_STATES, type State } from '../../shared/life-cycle.ts';
import { actorOf } from '../../shared/principal.ts';
import type { Request } from '../outbox.ts';
import { inBatches } from './batches.ts';
import type { ItemRecord } from './records.ts';

const BATCH_LENGTH = 200_000;
/** An item's fields, indexes and row cost about as much as this much text. */
const ITEM_LENGTH = 2000;

/** `damage` is why its text may not go out as it stands, if the source knows a reason. */
export type Incoming = ItemRecord & { damage?: string | undefined };

export interface Problem {
  id: string;
  problem: string;
}

export interface ItemsRestored {
  imported: number;
  /** Already in the store, and left as they are. */
  existing: number;
  byState: { from: State; to: State; count: number }[];
  damaged: Problem[];
}

function hashProblem({ item, revisions }: ItemRecord, number: number): string | undefined {
  const revision = revisions.find((candidate) => candidate.revision === number);
  if (!revision) return `the text of revision ${number} is missing`;
  const hash =
    revision.digested && FINISHED_STATES.includes(item.state) ? revision.contentHash : contentHash(item, revision.text);
  const matches = hash === revision.contentHash && (number !== item.revision || hash === item.contentHash);
  return matches ? undefined : `revision ${number} does not match its content hash`;
}

function prepare(config: Config, record: Incoming) {
  const { item, revisions } = record;
  const numbers = Array.from({ length: item.revision }, (_, index) => index + 1);
  const problems = numbers.map((number) => hashProblem(record, number));
  // A lost revision is stored empty, so that the item can still be shown, edited and rejected.
  const lost = { createdAt: item.createdAt, author: 'unknown', contentHash: '', text: item.tool ? 'null' : '' };
  const texts = numbers.map((number) => {
    return JSON.stringify({ ...(revisions.find(({ revision }) => revision === number) ?? lost), revision: undefined });
  });
  const damage = problems.at(-1) ?? record.damage;
  return {
    item: { ...item, cardBot: cardBotFor(config, item) ?? item.cardBot, owner: item.owner ?? ownerOf(config, item) },
    texts,
    damage,
    problem: damage ?? problems.find(Boolean),
  };
}

function lengthOf({ revisions }: Incoming): number {
  return revisions.reduce((sum, { text }) => sum + text.length, ITEM_LENGTH);
}

/** `origin` ends up in each item's warning and audit row, such as "imported from Ethos". */
export async function restoreItems(
  { store, config, principal }: Request,
  records: AsyncIterable<Incoming> | Iterable<Incoming>,
  origin: string,
): Promise<ItemsRestored> {
  const done: ItemsRestored = { imported: 0, existing: 0, byState: [], damaged: [] };
  for await (const batch of inBatches(records, BATCH_LENGTH, lengthOf)) {
    const items = batch.map((record) => prepare(config.current(), record));
    const args = { items, origin, actor: actorOf(principal) };
    const states = await store.commit<(State | false)[]>('archive/restore-items', args);
    for (const [index, { item, problem }] of items.entries()) {
      const to = states[index];
      if (problem) done.damaged.push({ id: item.id, problem });
      done[to ? 'imported' : 'existing']++;
      if (!to) continue;
      const move = done.byState.find((known) => known.from === item.state && known.to === to);
      if (move) move.count++;
      else done.byState.push({ from: item.state, to, count: 1 });
    }
  }
  return done;
}

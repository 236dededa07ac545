// Brings items in from a backup or from Ethos. Where each comes to stand is decided in lua/archive/restore-items.lua.
import { cardBotFor, ownerOf } from '../../shared/approvers.ts';
import type { Config } from '../../shared/config/config.ts';
import { envelopeOf } from '../../shared/model/flat-item.ts';
import { FINISHED_STATES, type State } from '../../shared/model/life-cycle.ts';
import { hashOf } from '../../shared/model/revision.ts';
import { actorOf } from '../../shared/principal.ts';
import { missingFileProblem } from '../files/read.ts';
import type { Request } from '../outbox.ts';
import type { Store } from '../store.ts';
import { inBatches } from './batches.ts';
import { BATCH_WEIGHT, encodeRecord, type ItemRecord, weightOf } from './records.ts';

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
  const hash = revision.digested && FINISHED_STATES.includes(item.state) ? revision.hash : hashOf(item, revision);
  const matches = hash === revision.hash && (number !== item.revision || hash === item.content.hash);
  return matches ? undefined : `revision ${number} does not match its content hash`;
}

async function prepare(store: Store, config: Config, record: Incoming) {
  const { item, revisions } = record;
  const neededFiles = FINISHED_STATES.includes(item.state) ? [] : (item.content.attachments ?? []);
  const problems = Array.from({ length: item.revision }, (_, index) => hashProblem(record, index + 1));
  const damage = problems.at(-1) ?? record.damage ?? (await missingFileProblem(store, neededFiles));
  const cardBot = cardBotFor(config, envelopeOf(item)) ?? item.card?.bot;
  const gate = { ...item.gate, owner: item.gate.owner ?? ownerOf(config, envelopeOf(item)) };
  return {
    ...encodeRecord({ ...record, item: { ...item, gate, card: cardBot ? { bot: cardBot } : undefined } }),
    files: revisions.flatMap(({ source }) => source.attachments ?? []),
    damage,
    problem: damage ?? problems.find(Boolean),
  };
}

/** `origin` ends up in each item's warning and audit row, such as "imported from Ethos". */
export async function restoreItems(
  { store, config, principal }: Request,
  records: AsyncIterable<Incoming> | Iterable<Incoming>,
  origin: string,
): Promise<ItemsRestored> {
  const done: ItemsRestored = { imported: 0, existing: 0, byState: [], damaged: [] };
  for await (const batch of inBatches(records, BATCH_WEIGHT, weightOf)) {
    const items = await Promise.all(batch.map((record) => prepare(store, config.current(), record)));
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

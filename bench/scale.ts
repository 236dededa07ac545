import { perform } from '../queues/api.ts';
import { sealAudit } from '../queues/audit/seal.ts';
import { DAY, MINUTE } from '../shared/limits.ts';
import { reconcile } from '../workers/reconciler/index.ts';
import { measureFirstScreen } from './first-screen.ts';
import { inParallel, inTurn, median, post, type Row, type Section, timed } from './measure.ts';
import { type Rig, withTelegram } from './rig.ts';

/** Stores items by the real scripts, with only the fsync left out while it does. */
async function fill(
  { outbox }: Rig,
  waiting: number,
  decided: number,
  decision: 'approve' | 'reject' = 'reject',
  fields: (index: number) => object = () => ({}),
): Promise<string[]> {
  const agent = { ...outbox, principal: { name: 'bench', role: 'agent' as const, personalities: ['writer'] } };
  const person = { ...outbox, principal: { name: 'bench', role: 'admin' as const } };
  await outbox.store.read((redis) => redis.config('SET', 'appendfsync', 'no'));
  const ids = await inParallel(waiting + decided, 64, async (index) => {
    const { id } = (await perform(agent, 'propose', { ...post(index % 256), ...fields(index) })).item;
    if (index >= waiting) await perform(person, 'decide', { id, decision });
    return id;
  });
  await sealAudit(outbox.store);
  await outbox.store.read((redis) => redis.config('SET', 'appendfsync', 'always'));
  return ids;
}

function operations(rig: Rig, ids: string[]) {
  let turns = 0;
  return {
    Propose: () => rig.propose(post()),
    List: () => rig.approver('/approvals?state=all&limit=50'),
    Show: () => rig.approver(`/approvals/${ids[(turns++ * 7919) % ids.length]}`),
    'A reconciler pass': () => reconcile(rig.outbox.store),
  };
}

/** Two stores side by side, so that both are sampled in the same moments. */
function compare(
  label: string,
  fillLarge: (rig: Rig) => Promise<string[]>,
  more?: (small: Rig, large: Rig) => Promise<Row>,
) {
  return withTelegram({}, (small) =>
    withTelegram({}, async (large) => {
      const onLarge = operations(large, await fillLarge(large));
      const rows = more ? [await more(small, large)] : [];
      const stored = (await small.operator.status({})).counts.awaiting_approval;
      const onSmall = operations(small, await fill(small, 500 - stored, 500));
      for (const name of ['List', 'Show', 'A reconciler pass', 'Propose'] as const) {
        const { few, many } = await inTurn(300, { few: () => timed(onSmall[name]), many: () => timed(onLarge[name]) });
        rows.push({
          measure: `${name} with ${label}, against 1,000 items`,
          ours: median(many),
          baseline: median(few),
          unit: 'ms',
          atMost: 1.5,
        });
      }
      return rows;
    }),
  );
}

async function firstScreen(small: Rig, large: Rig): Promise<Row> {
  await fill(small, 100, 0);
  const load = (rig: Rig) => () => measureFirstScreen(rig.url, rig.keys.approver);
  const { few, many } = await inTurn(3, { few: load(small), many: load(large) });
  return {
    measure: "The pane's first screen with 100,000 waiting, against 100",
    ours: median(many),
    baseline: median(few),
    unit: 'ms',
    atMost: 1.5,
  };
}

export const scale: Section = async () => [
  ...(await compare('200,000 finished', (rig) => fill(rig, 0, 200_000))),
  ...(await compare('100,000 waiting', (rig) => fill(rig, 100_000, 0), firstScreen)),
];

export const scheduled: Section = () =>
  compare('100,000 scheduled', (rig) =>
    fill(rig, 0, 100_000, 'approve', (index) => ({ sendAt: Date.now() + DAY + index * MINUTE })),
  );

const RUSSIAN = 'Сегодня вышла новая версия: исправлены три ошибки, а экспорт данных теперь доступен всем командам. ';
const RARE_WORDS = { 'a rare word': 'quokka', 'one of common letters': 'restatement', 'a Russian one': 'интонация' };

/**
 * Half of the posts are in Russian. The words are only in the oldest, so a search reads every other first. The baselines
 * are the targets.
 */
export const search: Section = () =>
  withTelegram({}, async (rig) => {
    const id = await rig.propose({ ...post(), body: Object.values(RARE_WORDS).join(' ') });
    await rig.operator.decide({ id, decision: 'reject' });
    const draft = (index: number) => (index % 2 ? {} : { body: `${index} ${RUSSIAN.repeat(2).slice(0, 150)}` });
    await fill(rig, 0, 199_999, 'reject', draft);
    const { read } = rig.outbox.store;
    await read((redis) => redis.config('SET', 'slowlog-log-slower-than', 100, 'slowlog-max-len', 100_000));
    await read((redis) => redis.slowlog('RESET'));
    const rows: Row[] = [];
    for (const [label, word] of Object.entries(RARE_WORDS)) {
      const find = async () => {
        const { items } = await rig.approver<{ items: { id: string }[] }>(`/approvals?q=${encodeURIComponent(word)}`);
        if (items[0]?.id !== id) throw new Error('The search did not find the post.');
      };
      const { times } = await inTurn(5, { times: () => timed(find) });
      const measure = `A search among 200,000 posts for ${label}`;
      rows.push({ measure, ours: median(times), baseline: 1000, unit: 'ms', atMost: 1 });
    }
    const commands = (await read((redis) => redis.slowlog('GET', -1))) as [id: number, at: number, micros: number][];
    const slowest = commands.reduce((most, [, , micros]) => Math.max(most, micros), 0) / 1000;
    return [...rows, { measure: 'Their slowest Redis command', ours: slowest, baseline: 20, unit: 'ms', atMost: 1 }];
  });

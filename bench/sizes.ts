import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../shared/limits.ts';
import { createClient } from '../surfaces/client/index.ts';
import { WITH_CARDS } from './cards.ts';
import { measureFirstScreen } from './first-screen.ts';
import { mcpOnStdio, QUEUED } from './interfaces.ts';
import { untilPosted } from './latency.ts';
import { inParallel, inTurn, median, post, type Row, type Section, timed } from './measure.ts';
import { ETHOS, withTelegram } from './rig.ts';
import { runNode } from './start-up.ts';

const CARD_SETTLES_MS = 50;

type Draft = ReturnType<typeof post>;

async function bySize(surface: string, rounds: number, sample: (draft: Draft) => Promise<number>): Promise<Row> {
  const { small, large } = await inTurn(rounds, {
    small: () => sample(post(0, Math.round(LIMITS.textBytes / 10))),
    large: () => sample(post(0, LIMITS.textBytes)),
  });
  return {
    measure: `64 KiB against 6.4 KiB: ${surface}`,
    ours: median(large),
    baseline: median(small),
    unit: 'ms',
    atMost: 10,
  };
}

export const sizes: Section = async () => [
  ...(await withTelegram({}, async (rig) => {
    const client = createClient({ url: rig.url, key: rig.keys.agent });
    const mcp = await mcpOnStdio(rig);
    const onStored = (use: (id: string) => Promise<unknown>) => async (draft: Draft) => {
      const id = await rig.propose(draft);
      return timed(() => use(id));
    };
    return [
      await bySize('propose over HTTP', 100, (draft) => timed(() => rig.propose(draft))),
      await bySize('propose through the client', 100, (draft) => timed(() => client.propose(draft))),
      await bySize('propose through MCP', 100, (draft) => timed(() => mcp('send_message', draft, QUEUED))),
      await bySize(
        'show over HTTP',
        100,
        onStored((id) => rig.approver(`/approvals/${id}`)),
      ),
      await bySize(
        '`ethos outbox show`',
        10,
        onStored((id) => runNode([ETHOS, 'outbox', 'show', id], rig.env)),
      ),
      await bySize(
        'approve until every part is sent',
        30,
        onStored((id) => Promise.all([rig.approve(id), rig.approver(`/approvals/${id}?wait=30&until=settled`)])),
      ),
    ];
  })),
  await withTelegram({ settings: WITH_CARDS }, (rig, telegram) =>
    bySize('propose to card', 50, async (draft) => {
      const ms = await untilPosted(telegram, () => rig.propose(draft));
      // A personality has only ten cards at a time, so this one must end before the next sample.
      await sleep(CARD_SETTLES_MS);
      await rig.operator.rejectAll({ personality: 'writer' });
      await sleep(CARD_SETTLES_MS);
      return ms;
    }),
  ),
  await bySize('the pane, opening on ten of them', 1, ({ body }) =>
    withTelegram({}, async (rig) => {
      await inParallel(10, 1, (chat) => rig.propose({ ...post(chat), body }));
      return measureFirstScreen(rig.url, rig.keys.approver);
    }),
  ),
];

import { expect, test } from 'vitest';
import { runChaos } from '../chaos/run.ts';

test('every promise holds through a short run with every fault', async () => {
  const { findings, faults, posts, cards, verdicts, notices, toolCalls, kinds } = await runChaos({
    seed: 1,
    drafts: 500,
  });
  expect(findings).toEqual([]);
  expect(Object.keys(posts).sort()).toEqual(['discord', 'email', 'slack', 'telegram', 'telegram channel', 'whatsapp']);
  const traffic = [cards.approvals, cards['stale taps'], verdicts.unavailable, notices.unconfirmed, toolCalls.run];
  traffic.push(...['with files', 'in a group', 'scheduled', 'correction', 'deletion'].map((kind) => kinds[kind]));
  for (const count of traffic) expect(count).toBeGreaterThan(0);
  expect(Object.keys(faults).filter((name) => name.startsWith('freeze: '))).toHaveLength(7);
}, 300_000);

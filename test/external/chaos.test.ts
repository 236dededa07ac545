import { expect, test } from 'vitest';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import { runChaos } from '../chaos/run.ts';

test('every promise holds through a short run with every fault', async () => {
  const { findings, faults, posts, cards, verdicts, notices, toolCalls, kinds } = await runChaos({
    seed: 1,
    drafts: 500,
  });
  expect(findings).toEqual([]);
  expect(Object.keys(posts).sort()).toEqual(['discord', 'email', 'slack', 'telegram', 'telegram channel', 'whatsapp']);
  const traffic = [cards.approvals, cards['stale taps'], verdicts.unavailable, notices.unconfirmed, toolCalls.run];
  traffic.push(...['with files', 'scheduled', 'correction', 'deletion'].map((kind) => kinds[kind]));
  traffic.push(...PLATFORMS.map((platform) => kinds[`in a group on ${platform}`]));
  traffic.push(kinds["from a group's card"], cards['stale taps on groups']);
  for (const count of traffic) expect(count).toBeGreaterThan(0);
  expect(Object.keys(faults).filter((name) => name.startsWith('freeze: '))).toHaveLength(7);
}, 300_000);

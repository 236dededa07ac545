import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '../../infra/stand-ins/model.ts';
import { reviewLine } from '../../shared/describe.ts';
import { GATED, startWorld } from '../support/world.ts';

async function reviewedBy(script) {
  const model = await startModel(script);
  onTestFinished(() => model.close());
  return startWorld({
    settings: { provider: 'openai', model: 'm', apiKey: 'model-key', baseUrl: model.url },
    files: {
      'personalities/writer/config.yaml': `${GATED}outbound_policy.approver_personality: brand-editor\n`,
      'personalities/brand-editor/SOUL.md': 'Check every claim.',
    },
  });
}

test('a FAIL reaches the person with its reasons, the agent without them, and blocks nothing', async () => {
  const world = await reviewedBy(['FAIL: the claim is not in truth-pack.md']);
  const item = await world.until(await world.draft(), 'awaiting_approval');
  expect(reviewLine(item)).toBe('brand-editor: FAIL — the claim is not in truth-pack.md');
  const told = [
    await world.agent.show({ id: item.id }),
    await world.agent.list({}),
    await world.draft(),
    await world.person.audit({}),
  ];
  expect(JSON.stringify([told, world.logs])).not.toContain('truth-pack');
  expect(told[0].item.review.verdict).toBe('fail');
  await world.until(await world.approve(item), 'sent');
});

test("a PASS approves nothing, is labelled after a person's edit, and an agent's revision is reviewed anew", async () => {
  const world = await reviewedBy(['PASS', 'FAIL']);
  const { id } = await world.until(await world.draft(), 'awaiting_approval');
  expect(reviewLine((await world.person.edit({ id, body: 'edited' })).item)).toBe(
    '(reviewed revision 1) brand-editor: PASS',
  );
  await world.person.decide({ id, revision: 2, decision: 'request-change', reason: 'again' });
  await world.agent.revise({ id, revision: 2, body: 'revised' });
  await world.until({ id }, { state: 'awaiting_approval', review: { verdict: 'fail', revision: 3 } });
  expect(world.telegram.posts).toEqual([]);
});

test('a review cut short by a shutdown is done by the next host', async () => {
  let asked;
  const firstAsked = new Promise((resolve) => (asked = () => resolve()));
  let turns = 0;
  const world = await reviewedBy(() => (turns++ > 0 ? 'PASS' : new Promise(asked)));
  const item = await world.draft();
  await firstAsked;
  await world.gateway.stop();
  await world.start();
  await world.until(item, { review: { verdict: 'pass' } });
});

import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../../shared/errors.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { itemPage } from '../item-view.ts';
import { DESTINATION, type Sandbox } from './sandbox.ts';

const DRAFT = 'Version 0.9 ships tomorrow, and we are now SOC2 certified!';
const EDITED = 'Version 0.9 ships tomorrow.';

/** Everything printed here is read back from the running system. */
export async function walkThrough({ agent, person, telegram }: Sandbox, say: (text: string) => void) {
  const step = (heading: string, body: string) => say(`\n${heading}\n${body.replace(/^/gm, '   ')}`);
  const arrived = () => `Posts in the channel: ${telegram.posts.length}`;

  const { item, message } = await agent.propose({ to: DESTINATION, body: DRAFT });
  const { id } = item;
  step('1. An agent proposes a post, and is told:', `${message}\n${arrived()}`);

  let shown = await person.show({ id });
  for (; shown.item.state === 'awaiting_review'; shown = await person.show({ id })) await sleep(50);
  step(
    '2. The reviewer gives an advisory verdict, and a person reads the exact text:',
    await itemPage(shown, { terminal: true, hints: false }),
  );

  const { item: edited } = await person.edit({ id, revision: 1, body: EDITED });
  step('3. They take out the claim that nobody checked:', `Revision ${edited.revision}: ${EDITED}`);

  const refusal = await person.decide({ id, revision: 1, decision: 'approve' }).catch((error) => error);
  if (!hasCode(refusal, 'CONFLICT')) throw new Error('The stale approval was not refused.');
  step('4. Someone still looking at revision 1 approves it:', `Not approved: ${refusal.message}\n${arrived()}`);

  await person.decide({ id, revision: edited.revision, contentHash: edited.contentHash, decision: 'approve' });
  const outcome = await agent.show({ id, wait: 30, until: 'settled' });
  if (outcome.item.state !== 'sent') throw new Error(outcome.message);
  const posts = telegram.posts.map((post) => revealLine(post.text));
  step(
    `5. Revision ${edited.revision} is approved, and ${item.botKey} posts it:`,
    [outcome.message, arrived(), ...posts.map((text) => `│ ${text}`)].join('\n'),
  );

  const { rows } = await person.history({ id });
  step(
    '6. The audit log has every decision, and none of the text:',
    rows.map((row) => revealLine(`${row.code.padEnd(16)}${row.cause}`)).join('\n'),
  );
  return { item: outcome.item, posts };
}

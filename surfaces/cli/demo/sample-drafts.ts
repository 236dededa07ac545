import { reveal } from '../../../shared/text/invisible.ts';
import { loginLink, operatorCode } from '../login-link.ts';
import { chartPng } from './chart-image.ts';
import { CHANNEL, DESTINATION, type Sandbox } from './sandbox.ts';

const DRAFTS = [
  {
    body: 'Our docs have moved to https://exam\u200bple.com/docs. Please update your bookmarks.',
    note: 'The link is copied from a support ticket.',
  },
  {
    body: 'Version 0.9 is **ten times faster** than anything else on the market.',
    uncertainty: 'I found no benchmark for "ten times".',
  },
  {
    body: 'Office hours are on Thursday at 16:00 UTC.\n\nBring your questions about the 0.9 upgrade. We will post the notes here afterwards.',
  },
];

const ANNOUNCEMENT = `## Version 0.9 is out

Thank you for our **busiest month yet**. What's new:

- **Shared workspaces**, for teams of any size
- A faster \`export\`, which now keeps your filters

Read the [release notes](https://example.com/releases/0.9).`;

/** Leaves drafts to decide on in the pane, and from then on prints whatever reaches the stand-in channel. */
export async function leaveSampleDrafts(
  { agent, outbox, telegram, url }: Sandbox,
  say: (text: string) => void,
): Promise<void> {
  // The pane lists the oldest first, so this one is at its top.
  const { file } = await agent.upload({ name: 'downloads.png', content: chartPng() });
  await agent.propose({
    to: DESTINATION,
    format: 'markdown',
    body: ANNOUNCEMENT,
    attachments: [{ id: file.id, alt: 'Downloads have risen for six months in a row.' }],
  });
  for (const draft of DRAFTS) await agent.propose({ to: DESTINATION, ...draft });
  await agent.proposeToolCall({
    tool: 'issue_refund',
    runId: 'support-1182',
    arguments: { order: 'A-20417', amount: 49, currency: 'EUR' },
  });

  say(`\nYour turn: ${DRAFTS.length + 1} drafts and a tool call are waiting. This link signs you in, once:`);
  say(`\n   ${loginLink(await operatorCode(outbox), url)}`);
  say(`\nWhat reaches the ${DESTINATION} channel appears below. Ctrl-C ends the demo.`);
  telegram.onPost(({ chatId, text, time }) => {
    if (chatId !== CHANNEL) return;
    say(`\n   example-bot, ${new Date(time).toLocaleTimeString()}\n${reveal(text).replace(/^/gm, '   │ ')}`);
  });
}

// The contract for formatting, files and replies on the chat platforms. Like the clauses in contract.ts, these need no
// injected fault and return the posts that they must have caused.
import { createHash } from 'node:crypto';
import { expect } from 'vitest';
import { renderSource } from '../../shared/draft.ts';
import { partsOf } from '../../shared/model/revision.ts';
import { pdf, png } from '../support/sample-files.ts';

const contents = new Map();

/** An attachment whose bytes `readFile` gives. */
export function attachment(name, content, more = {}) {
  const sha256 = createHash('sha256').update(content).digest('hex');
  contents.set(sha256, content);
  const kind = name.endsWith('.png')
    ? { type: 'image/png', width: content.readUInt32BE(16), height: content.readUInt32BE(20) }
    : { type: 'application/pdf' };
  return { id: sha256.slice(0, 16), name, bytes: content.length, sha256, ...kind, ...more };
}

export async function* readFile({ sha256 }) {
  const content = contents.get(sha256);
  for (let at = 0; at < content.length; at += 65_536) yield content.subarray(at, at + 65_536);
}

export async function partsFor(platform, source) {
  return partsOf({ source, ...(await renderSource(source, platform)) });
}

/** Sends each part of a source as the publisher does, and returns the receipts. */
async function expectSent({ platform, deliver }, source, fields = {}) {
  const receipts = [];
  for (const [index, part] of (await partsFor(platform, source)).entries()) {
    const outcome = await deliver({ ...part, part: index + 1, ...fields });
    expect(outcome.kind, outcome.cause).toBe('sent');
    expect(outcome.receipt.altered).toBeUndefined();
    receipts.push(outcome.receipt);
  }
  return receipts;
}

const messagesOf = (receipts) =>
  receipts.flatMap(({ messageId, messageIds = [messageId] }) => messageIds).map((messageId) => ({ messageId }));

export const MARKDOWN =
  '## v1 is out\n\n**Faster**, _smaller_ and ~~slower~~ `npm i` 🎉\n\n> Read [the notes](https://example.com/a?b=1&c=2)';
export const CHART = attachment('chart.png', png(40, 30), { alt: 'Sales, rising' });
export const REPORT = attachment('Q1; "résumé" 100%25.pdf', pdf(200_000));

export const CONTENT_CLAUSES = Object.entries({
  async 'a formatted post arrives unaltered'(calls) {
    return messagesOf(await expectSent(calls, { text: MARKDOWN, format: 'markdown' }));
  },
  async 'images and a document arrive with their caption, and the receipts name every message'(calls) {
    const attachments = [CHART, attachment('logo.png', png(8, 8)), REPORT];
    return messagesOf(await expectSent(calls, { text: '**Q1** in numbers', format: 'markdown', attachments }));
  },
  async 'a file arrives with no text'(calls) {
    return messagesOf(await expectSent(calls, { text: '', attachments: [REPORT] }));
  },
  async 'a reply, with a file, answers an earlier post'(calls) {
    const [parent] = await expectSent(calls, { text: 'Any news?' });
    const replyTo = { messageId: parent.messageId };
    const reply = await expectSent(calls, { text: 'Yes', attachments: [CHART] }, { replyTo, revision: 2 });
    return messagesOf([parent, ...reply]);
  },
});

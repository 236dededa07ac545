// The part of the adapters' contract that needs no injected fault, so that it can also run against a live platform.
// Each clause returns the posts that it must have caused. A stand-in can check that list, and a live run reads them back.
import { expect } from 'vitest';
import { FACTS } from '../../shared/platforms/facts.ts';
import { readFile } from './content-contract.ts';

const AWKWARD_TEXT = 'it\'s <b> & co &amp; "*more*"\n\n.\n<!channel> 👩‍💻 می‌خواهم https://example.com/?a=1&b=2';

async function expectSent(send, text) {
  const outcome = await send({ text });
  expect(outcome, outcome.cause).toMatchObject({ kind: 'sent', receipt: { messageId: expect.stringMatching(/./) } });
  expect(outcome.receipt.altered).toBeUndefined();
  return [{ text, messageId: outcome.receipt.messageId }];
}

const POSTING_CLAUSES = {
  'a reader sees the approved characters, and the receipt names the message': ({ send }) =>
    expectSent(send, AWKWARD_TEXT),
  ...Object.fromEntries(
    ['a', '&', '😀'].map((unit) => [
      `the longest run of ${unit} that the facts allow arrives as one message`,
      ({ send, platform }) =>
        expectSent(send, unit.repeat(Math.floor(FACTS[platform].maxLength / FACTS[platform].lengthOf(unit)))),
    ]),
  ),
};

const SILENT_CLAUSES = {
  async 'no call is made after the deadline, or for half a surrogate pair'({ send }) {
    expect((await send({}, AbortSignal.abort())).kind).toBe('not_sent');
    expect((await send({ text: 'a\ud83d' })).kind).toBe('refused');
    return [];
  },
  async 'a post outside any thread meets no objection and costs no extra call'({ object }) {
    expect(await object()).toBeUndefined();
    return [];
  },
};

export const CLAUSES = Object.entries({ ...POSTING_CLAUSES, ...SILENT_CLAUSES });

/** What the clauses call, for one adapter and one chat. `defaults` gives each post's other fields. */
export function callsOn(platform, adapter, defaults, newSignal) {
  const post = (fields = {}) => ({ revision: 1, part: 1, text: 'v1 is out', ...defaults, ...fields });
  const send = (fields = {}, signal = newSignal()) => adapter.send(post(fields), signal);
  const object = (fields = {}) => adapter.preflight?.(post(fields), newSignal());
  /** Prepares the post and sends it, as the publisher does. */
  async function deliver(fields = {}, read = readFile) {
    const ready = (await adapter.prepare?.(post(fields), newSignal(), read)) ?? { kind: 'ready' };
    if (ready.kind !== 'ready') return ready;
    return adapter.send(post(fields), newSignal(), { readFile: read, prepared: ready.prepared });
  }
  return { platform, adapter, post, send, object, deliver };
}

import { expect, test } from 'vitest';
import { adapterFor, never, rig } from './rig.ts';

const THREAD = '1700000000.000100';

test('only &, < and > are escaped, once, and markup and previews are off', async () => {
  const { standIn, send } = await rig('slack');
  await send({ text: "it's <b> & co" });
  expect(standIn.requests[0].body).toEqual({
    channel: 'C0123ABC',
    text: "it's &lt;b&gt; &amp; co",
    mrkdwn: 'false',
    parse: 'none',
    unfurl_links: 'false',
    unfurl_media: 'false',
    metadata: JSON.stringify({
      event_type: 'ethos_outbox_post',
      event_payload: { item_id: 'obx_9f3c1a4b7d2e5081', revision: 1, part: 1 },
    }),
  });
});

test("Slack's silent split of over-long text shows as an altered echo", async () => {
  const { standIn, send } = await rig('slack');
  expect((await send({ text: 'a'.repeat(4100) })).receipt.altered).toBe(true);
  expect(standIn.posts).toHaveLength(2);
});

test.each([
  ['Shipped 🎉', 'Shipped :tada:'],
  ['at 10:30🎉🎉 :tada: 👍🏽🇸🇪\n', 'at 10:30:tada::tada: :tada: :+1::skin-tone-4::flag-se:\n'],
  ['www.example.com & 1️⃣', '<http://www.example.com|www.example.com> &amp; :some_emoji:'],
])('%j is stored as %j and reads the same, so it is not altered', async (text, stored) => {
  const { standIn, send } = await rig('slack');
  expect((await send({ text })).receipt).not.toHaveProperty('altered');
  expect(standIn.posts[0].message.text).toBe(stored);
});

test.each(['Shipped  today', 'Shipped :tada:', 'Shipped :tada::tada: today', ':ship: :tada: today'])(
  'an echo that loses or adds something is altered: %j',
  async (text) => {
    const { standIn, send } = await rig('slack');
    standIn.methods['chat.postMessage'] = () => ({ status: 200, json: { ok: true, ts: THREAD, message: { text } } });
    expect((await send({ text: 'Shipped 🎉 today' })).receipt.altered).toBe(true);
  },
);

test('the receipt links to the post once the workspace is known', async () => {
  const { standIn, adapter, send } = await rig('slack');
  await adapter.identify(never());
  const { messageId, url } = (await send({ threadId: THREAD })).receipt;
  const link = `https://example.slack.com/archives/C0123ABC/p${messageId.replace('.', '')}`;
  expect(url).toBe(`${link}?thread_ts=${THREAD}&cid=C0123ABC`);
  expect(standIn.posts[0].threadId).toBe(THREAD);
});

test.each([
  ['not_in_channel', 'refused'],
  ['is_archived', 'refused'],
  ['restricted_action_read_only_channel', 'refused'],
  ...`access_denied accesslimited app_access_restricted deprecated_endpoint enterprise_is_restricted invalid_arguments
    no_permission not_allowed_token_type slack_connect_canvas_sharing_blocked slack_connect_file_link_sharing_blocked
    team_access_not_granted team_not_found too_many_attachments two_factor_setup_required`
    .split(/\s+/)
    .map((name) => [name, 'refused']),
  ['org_login_required', 'not_sent'],
  ['ratelimited', 'not_sent'],
  ['rate_limited', 'not_sent'],
  ['token_revoked', 'not_sent'],
  ['internal_error', 'unknown'],
  ['fatal_error', 'unknown'],
  ['service_unavailable', 'unknown'],
  ['team_added_to_org', 'unknown'],
  ['an_error_of_the_future', 'unknown'],
])('%s is %s', async (name, kind) => {
  const { standIn, send } = await rig('slack');
  standIn.failNext({ kind: 'error', name });
  expect((await send()).kind).toBe(kind);
});

test('a 429 that names no delay is still not sent', async () => {
  const { standIn, send } = await rig('slack');
  standIn.methods['chat.postMessage'] = () => ({ status: 429, json: {} });
  expect(await send()).toEqual({ kind: 'not_sent', cause: expect.stringContaining('slow down') });
});

test.each([{}, { threadId: THREAD }, { chatId: 'U0123ABC' }, { chatId: 'U0123ABC', threadId: THREAD }])(
  'a post stored before a reset is read back from a later page (%j)',
  async (address) => {
    const { standIn, adapter, post, send } = await rig('slack', { pageSize: 2 });
    const since = Date.now();
    for (const part of [2, 3, 4]) await send({ ...address, part });
    standIn.failNext({ kind: 'reset', stored: true });
    expect((await send(address)).kind).toBe('unknown');
    for (const revision of [2, 3, 4]) await send({ ...address, revision });
    expect(await adapter.readBack(post(address), { startedAt: since }, never())).toMatchObject({
      kind: 'found',
      receipt: { messageId: standIn.posts[3].messageId },
    });
    expect(standIn.posts).toHaveLength(7);
  },
);

test("read-back allows for Slack's clock being behind", async () => {
  const { adapter, post, send } = await rig('slack');
  await send();
  expect((await adapter.readBack(post(), { startedAt: Date.now() + 60_000 }, never())).kind).toBe('found');
});

test("another item's post, or another bot's copy of the metadata, is not ours", async () => {
  const { standIn, adapter, post, send } = await rig('slack');
  const other = await adapterFor('slack', { botToken: 'xoxb-other', apiUrl: standIn.url });
  await other.send(post(), never());
  await send({ itemId: 'ntc_9f3c1a4b7d2e5081' });
  expect(standIn.posts).toHaveLength(2);
  expect(await adapter.readBack(post(), { startedAt: 0 }, never())).toEqual({ kind: 'absent' });
});

test.each([
  [{ kind: 'error', name: 'missing_scope' }, { kind: 'forbidden' }],
  [{ kind: 'error', name: 'not_in_channel' }, { kind: 'forbidden' }],
  [
    { kind: 'rate-limit', retryAfterMs: 60_000 },
    { kind: 'unavailable', retryAfterMs: 60_000 },
  ],
  [{ kind: 'reset' }, { kind: 'unavailable' }],
  [{ kind: 'html' }, { kind: 'unavailable' }],
])('history that meets %j is %j, not absent', async (fault, expected) => {
  const { standIn, adapter, post } = await rig('slack');
  standIn.failNext(fault, 'conversations.history');
  expect(await adapter.readBack(post(), { startedAt: 0 }, never())).toMatchObject(expected);
});

test('read-back gives up when its signal aborts', async () => {
  const { standIn, adapter, post } = await rig('slack');
  const deadline = new AbortController();
  standIn.failNext({ kind: 'silence' }, 'conversations.history');
  standIn.nextRequest(({ method }) => method === 'conversations.history').then(() => deadline.abort());
  expect((await adapter.readBack(post(), { startedAt: 0 }, deadline.signal)).kind).toBe('unavailable');
});

test('a thread that is gone, is a reply, or cannot be checked meets an objection', async () => {
  const { standIn, send, object } = await rig('slack', { missingThreads: ['1600000000.000100'] });
  expect(await object({ threadId: THREAD })).toBeUndefined();
  expect(await object({ threadId: '1600000000.000100' })).toEqual({
    kind: 'refused',
    cause: expect.stringContaining('is not in'),
  });

  const reply = (await send({ threadId: THREAD })).receipt.messageId;
  expect(await object({ threadId: reply })).toEqual({ kind: 'refused', cause: expect.stringContaining(THREAD) });

  standIn.failNext({ kind: 'error', name: 'missing_scope' }, 'conversations.replies');
  expect(await object({ threadId: THREAD })).toEqual({ kind: 'refused', cause: expect.stringContaining('scopes') });
  standIn.failNext({ kind: 'server-error' }, 'conversations.replies');
  expect((await object({ threadId: THREAD })).kind).toBe('not_sent');
});

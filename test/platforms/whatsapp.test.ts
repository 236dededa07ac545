import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { whatsAppWebhook } from '../../infra/stand-ins/whatsapp.ts';
import { whatsAppStatuses } from '../../workers/platforms/whatsapp/status.ts';
import { rig } from './rig.ts';

const APP_SECRET = 'app-secret';
const ref = { itemId: 'obx_9f3c1a4b7d2e5081', revision: 3, part: 2 };

const sign = (body, secret = APP_SECRET) => `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
const read = ({ body, signature = sign(body) }) => whatsAppStatuses(Buffer.from(body), signature, APP_SECRET);

test.each([
  ['131047', { kind: 'refused', cause: expect.stringContaining('24 hours') }],
  ['131030', { kind: 'refused' }],
  ['131056', { kind: 'not_sent', retryAfterMs: 6000 }],
  ['80007', { kind: 'not_sent' }],
  ['200', { kind: 'not_sent', badToken: true }],
  ['131042', { kind: 'not_sent', badToken: true }],
  ['131057', { kind: 'not_sent' }],
  ...['133010', '131045'].map((code) => [code, { kind: 'refused', cause: expect.stringContaining('/register') }]),
  ...['33', '130403', '130472', '131037', '131053', '131064', '132001', '133016', '134011'].map((code) => [
    code,
    { kind: 'refused' },
  ]),
  ...['1', '2', '131000', '131016', '133004', '135000', '139999'].map((code) => [code, { kind: 'unknown' }]),
])('error %s is told by its code, not its HTTP status', async (name, expected) => {
  const { standIn, send } = await rig('whatsapp');
  standIn.failNext({ kind: 'error', name });
  expect(await send()).toMatchObject(expected);
});

test("a number written without its plus sign reaches that number, not one in the sender's country", async () => {
  const { standIn, send } = await rig('whatsapp');
  await send({ chatId: '447700900123' });
  expect(standIn.posts).toMatchObject([{ chatId: '+447700900123' }]);
});

test('a status webhook settles a send whose answer was lost', async () => {
  const { standIn, send } = await rig('whatsapp');
  standIn.failNext({ kind: 'reset', stored: true });
  expect((await send(ref)).kind).toBe('unknown');
  expect(read(whatsAppWebhook(standIn.posts[0], APP_SECRET))).toEqual([
    { ref, phoneNumberId: '1055', messageId: 'wamid.1', outcome: { kind: 'sent', receipt: { messageId: 'wamid.1' } } },
  ]);
});

test.each([
  [131047, '24 hours'],
  [131000, '131000'],
])('a late failure with %i turns an accepted send into a refusal', async (code, why) => {
  const { standIn, send } = await rig('whatsapp');
  expect((await send(ref)).kind).toBe('sent');
  expect(read(whatsAppWebhook(standIn.posts[0], APP_SECRET, code))).toMatchObject([
    { ref, outcome: { kind: 'refused', cause: expect.stringContaining(why) } },
  ]);
});

const EMPTY = '{"entry":[]}';

test.each([
  ['no signature', undefined, APP_SECRET],
  ['a short signature', 'sha256=00', APP_SECRET],
  ['another secret', sign(EMPTY, 'other'), APP_SECRET],
  ['the signature of the same JSON in other bytes', sign('{"entry": []}'), APP_SECRET],
  ['an empty secret', sign(EMPTY, ''), ''],
  ['no secret configured', sign(EMPTY, ''), undefined],
])('a webhook with %s is refused', (_, signature, secret) => {
  expect(() => whatsAppStatuses(Buffer.from(EMPTY), signature, secret)).toThrow(
    expect.objectContaining({ code: 'UNAUTHENTICATED' }),
  );
});

test.each(['not json', 'null', '{}'])('the signed body %j is invalid input', (body) => {
  expect(() => read({ body })).toThrow(expect.objectContaining({ code: 'INVALID_INPUT' }));
});

test("incoming messages and other software's statuses are skipped, and ours beside them are kept", () => {
  const metadata = { phone_number_id: '1055' };
  const ours = { id: 'wamid.9', status: 'read', biz_opaque_callback_data: 'ethos:obx_9f3c1a4b7d2e5081:3:2' };
  const statuses = [
    { id: 'wamid.7', status: 'sent' },
    { ...ours, biz_opaque_callback_data: 'crm-17' },
    { ...ours, status: 'warning' },
    ours,
  ];
  const changes = [{ value: { metadata, messages: [{ text: { body: 'héllo' } }] } }, { value: { metadata, statuses } }];
  expect(read({ body: JSON.stringify({ entry: [{}, { changes }] }) })).toEqual([
    { ref, phoneNumberId: '1055', messageId: 'wamid.9', outcome: { kind: 'sent', receipt: { messageId: 'wamid.9' } } },
  ]);
});

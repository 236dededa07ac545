import { expect, test } from 'vitest';
import { transportFailure } from '../../workers/platforms/failure.ts';

const system = (code, fields = {}) => Object.assign(new Error('failed'), { code, ...fields });
const connecting = (code) => system(code, { syscall: 'connect' });

test.each([
  [system('ENOTFOUND'), 'not_sent'],
  [system('EAI_AGAIN'), 'not_sent'],
  [system('UND_ERR_CONNECT_TIMEOUT'), 'not_sent'],
  [system('CERT_HAS_EXPIRED'), 'not_sent'],
  [system('DEPTH_ZERO_SELF_SIGNED_CERT'), 'not_sent'],
  [system('SELF_SIGNED_CERT_IN_CHAIN'), 'not_sent'],
  [system('ERR_TLS_CERT_ALTNAME_INVALID'), 'not_sent'],
  [connecting('EHOSTUNREACH'), 'not_sent'],
  [system('ETIMEDOUT', { errors: [connecting('ETIMEDOUT'), connecting('ENETUNREACH')] }), 'not_sent'],
  [system('EHOSTUNREACH', { syscall: 'read' }), 'unknown'],
  [system('ETIMEDOUT', { syscall: 'read' }), 'unknown'],
  [system('ECONNRESET'), 'unknown'],
  [system('UND_ERR_HEADERS_TIMEOUT'), 'unknown'],
  [system(undefined), 'unknown'],
])('%j is %s, bare or as the cause of a failed fetch', (error, kind) => {
  expect(transportFailure('Slack', error).kind).toBe(kind);
  expect(transportFailure('Slack', new TypeError('fetch failed', { cause: error })).kind).toBe(kind);
});

test.each([
  ['SELF_SIGNED_CERT_IN_CHAIN', 'NODE_EXTRA_CA_CERTS'],
  ['UNABLE_TO_GET_ISSUER_CERT_LOCALLY', 'NODE_EXTRA_CA_CERTS'],
  ['CERT_HAS_EXPIRED', 'clock'],
  ['ERR_TLS_CERT_ALTNAME_INVALID', 'host name'],
])('%s names its fix', (code, fix) => {
  expect(transportFailure('Slack', system(code)).cause).toContain(fix);
});

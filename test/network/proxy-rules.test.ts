import { expect, test } from 'vitest';
import { proxyFor } from '../../shared/proxy.ts';

const BOTH = { HTTPS_PROXY: 'http://secure:3128', HTTP_PROXY: 'http://plain:3128' };

test.each([
  ['https://a.example', BOTH, 'http://secure:3128'],
  ['http://a.example', BOTH, 'http://plain:3128'],
  ['https://a.example', { ...BOTH, https_proxy: 'lower:8080' }, 'http://lower:8080'],
  ['https://a.example', { ...BOTH, https_proxy: '' }, 'http://secure:3128'],
  ['https://a.example', { HTTPS_PROXY: 'https://ops:secret@tls/' }, 'https://tls'],
  ['https://a.example', { HTTP_PROXY: 'http://plain:3128' }, undefined],
  ['https://a.example', {}, undefined],
  ['http://localhost:11434', BOTH, undefined],
  ['http://127.0.0.2', BOTH, undefined],
  ['http://[::1]:3000', BOTH, undefined],
  ['http://127.0.0.1.example', BOTH, 'http://plain:3128'],
])('%s under %j goes through %s', (url, env, origin) => {
  expect(proxyFor(url, env)?.origin).toBe(origin);
});

test.each([
  ['*', 'https://a.example', true],
  ['b.example, A.Example', 'https://a.example', true],
  ['a.example', 'https://api.a.example', true],
  ['.a.example', 'https://a.example', true],
  ['*.a.example', 'https://api.a.example', true],
  ['a.example', 'https://data.example', false],
  ['a.example:443', 'https://a.example', true],
  ['a.example:443', 'https://a.example:8443', false],
  ['10.0.0.0/9', 'http://10.127.0.1', true],
  ['10.0.0.0/9', 'http://10.128.0.1', false],
  ['10.0.0.0/8', 'http://10.example', false],
  ['fd00::1', 'http://[fd00::1]:3000', true],
  ['[fd00::1]:3000', 'http://[fd00::1]:3000', true],
  ['<-loopback>', 'http://127.0.0.1', false],
])('NO_PROXY=%s covers %s: %s', (list, url, direct) => {
  for (const name of ['NO_PROXY', 'no_proxy']) expect(!proxyFor(url, { ...BOTH, [name]: list })).toBe(direct);
});

test.each(['socks5://ops:hunter2@p:1080', 'http://ops:12/hunter2@p', 'http://ops:hunter2%@p', 'http://ops:hunter2#@p'])(
  '%s is refused, and not quoted',
  (HTTPS_PROXY) => {
    expect(() => proxyFor('https://a.example', { HTTPS_PROXY })).toThrow(/^HTTPS_PROXY must be (?!.*hunter2)/);
  },
);

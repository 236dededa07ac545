// Plays a browser at the level of headers. `fetch` would not let a test choose the Host.
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

async function open({ url }, method, path, { body, ...headers } = {}) {
  const all = {
    ...(method !== 'GET' && { origin: url }),
    ...(body && { 'content-type': 'application/json' }),
    ...headers,
  };
  const given = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  const sent = request(url + path, { method, headers: given, agent: false });
  const [response] = await once(sent.end(body && JSON.stringify(body)), 'response');
  return response;
}

export async function ask(host, method, path, options) {
  const response = await open(host, method, path, options);
  const [setCookie] = response.headers['set-cookie'] ?? [];
  const body = await text(response);
  return { status: response.statusCode, json: body && JSON.parse(body), setCookie, cookie: setCookie?.split(';')[0] };
}

export const signIn = (host, body, headers) => ask(host, 'POST', '/session', { body, ...headers });
export const whoami = (host, cookie, headers) => ask(host, 'GET', '/api/v1/whoami', { cookie, ...headers });

export async function openEvents(host, headers) {
  const response = await open(host, 'GET', '/events', headers);
  onTestFinished(() => void response.destroy());
  const events = {
    status: response.statusCode,
    text: '',
    ended: new Promise((resolve) => response.once('end', resolve)),
    count: (name) => events.text.split(`event: ${name}\n`).length - 1,
  };
  response.setEncoding('utf8').on('data', (chunk) => {
    events.text += chunk;
  });
  return events;
}

import { OutboxError } from '../../../shared/errors.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { baseUrl, connectionOf, DEFAULT_PORT } from '../../client/connection.ts';
import type { Declare } from '../declare.ts';
import { printing } from '../output.ts';
import { isRemote, withExportedKey, withOutbox } from '../reach.ts';

function parseUrl(value: string): string {
  if (/^https?:$/.test(URL.parse(value)?.protocol ?? '')) return value;
  throw new OutboxError('INVALID_INPUT', `--url takes an address such as http://127.0.0.1:${DEFAULT_PORT}.`);
}

async function login({ url }: { url?: string }) {
  const { gatewayOnThisMachine, keyCode, loginLink, operatorCode } = await import('../login-link.ts');
  const gateway = connectionOf({}, process.env);
  const [code, nearby] = isRemote()
    ? [await withExportedKey(() => keyCode(gateway.url, gateway.key))]
    : await withOutbox((outbox) => Promise.all([operatorCode(outbox), gatewayOnThisMachine(outbox)]));
  const link = loginLink(code, url ?? baseUrl(process.env.ETHOS_URL || nearby || gateway.url).href);
  // In a pipe it is the link alone, for `open "$(ethos login)"`.
  const advice = process.stdout.isTTY ? `\nIt signs in as ${revealLine(code.name)}, once, within 10 minutes.` : '';
  return { json: { url: link, name: code.name }, text: revealLine(link) + advice };
}

async function logout() {
  if (isRemote()) {
    throw new OutboxError(
      'FORBIDDEN',
      'logout works on the store itself: unset ETHOS_KEY and run it on a host. Revoking a key ends its sign-ins.',
    );
  }
  const { endAllSessions } = await import('../../../queues/access/sessions.ts');
  await withOutbox(({ store }) => endAllSessions(store));
  return { json: {}, text: 'Every browser is signed out, and every unused link is void.' };
}

export const loginCommand: Declare = (command) => {
  command
    .option('--url <address>', 'where the gateway listens, unless web.url says so', parseUrl)
    .action(printing(login));
};

export const logoutCommand: Declare = (command) => {
  command.action(printing(logout));
};

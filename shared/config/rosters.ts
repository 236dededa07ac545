// Where each platform's bots are listed in config.yaml, and what one entry holds.
import { sha256 } from '../content-hash.ts';
import type { Platform } from '../platforms/platform.ts';
import type { Credentials } from './config.ts';
import { fail } from './findings.ts';
import type { KeyLine } from './key-lines.ts';
import type { Secrets } from './secrets.ts';
import { checkedUrl } from './values.ts';

type FieldReader = (line: KeyLine, secrets: Secrets) => string;

interface Roster<P extends Platform> {
  list: string;
  /** The field that makes this host the bot's holder. Without an `id`, the bot's key is derived from `keyFrom`. */
  secret: keyof Credentials[P] & string;
  keyFrom: keyof Credentials[P] & string;
  fields: Record<string, FieldReader>;
}

const text: FieldReader = (line, secrets) => secrets.resolve(line);

const token: FieldReader = (line, secrets) => {
  const value = secrets.resolve(line);
  if (/^[!-~]+$/.test(value)) return value;
  return fail(line, `${line.key} holds a space or a character that no token has. Paste it again, by itself.`);
};

const httpUrl: FieldReader = (line, secrets) => checkedUrl(line, secrets.resolve(line));

const smtpUrl: FieldReader = (line, secrets) => {
  const url = secrets.resolve(line);
  if (!/^smtps?:\/\/[^/?#]*[/#][^?]*@/i.test(url)) return checkedUrl(line, url, 'smtp');
  return fail(line, `${line.key} has a "/" or "#" in its password. Write them as %2F and %23.`);
};

const sender: FieldReader = (line, secrets) => {
  const from = secrets.resolve(line);
  return from.includes('@') ? from : fail(line, `${line.key} must hold an address, as in "News <news@example.com>".`);
};

export const ROSTERS: { [P in Platform]: Roster<P> } = {
  telegram: {
    list: 'telegram.bots',
    secret: 'token',
    keyFrom: 'token',
    // grammy refuses a root that ends in a slash.
    fields: { token, apiRoot: (line, secrets) => httpUrl(line, secrets).replace(/\/$/, '') },
  },
  slack: {
    list: 'slack.apps',
    secret: 'botToken',
    keyFrom: 'botToken',
    fields: { botToken: token, appToken: token, apiUrl: httpUrl },
  },
  discord: { list: 'discord.bots', secret: 'token', keyFrom: 'token', fields: { token, apiUrl: httpUrl } },
  whatsapp: {
    list: 'whatsapp',
    secret: 'token',
    keyFrom: 'phoneNumberId',
    fields: { token, phoneNumberId: token, appSecret: token, verifyToken: text, apiUrl: httpUrl },
  },
  email: {
    list: 'email.accounts',
    secret: 'url',
    keyFrom: 'from',
    fields: {
      url: smtpUrl,
      from: sender,
      heloName: token,
      'oauth.user': text,
      'oauth.clientId': token,
      'oauth.clientSecret': token,
      'oauth.refreshToken': token,
      'oauth.tokenUrl': httpUrl,
      'oauth.scope': text,
      'oauth.tenant': token,
    },
  },
};

/** The keys of an Ethos entry for a paired phone. */
export const PAIRED_DEVICE_KEYS = ['session_dir', 'phone_number', 'default_mode', 'allowed_numbers'];

export function derivedBotKey(identity: string): string {
  return sha256(identity).slice(0, 24);
}

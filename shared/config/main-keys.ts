// config.yaml also holds the keys of other Ethos features, so an unknown key is skipped, with a warning if it is under
// a prefix of ours. One that is a slip away from ours is refused: a skipped `delivery.unconfirmd: hold` would send a post twice.

import { FACTS } from '../platforms/facts.ts';
import { isPlatform, PLATFORMS, type Platform } from '../platforms/platform.ts';
import type { Config } from './config.ts';
import { type Findings, located, quoted } from './findings.ts';
import type { KeyLine } from './key-lines.ts';
import { PAIRED_DEVICE_KEYS } from './older-keys.ts';
import { looksLikePolicy } from './outbound-policy.ts';
import { keysOf } from './parse-settings.ts';
import { configSchema } from './schema.ts';
import type { Settings } from './settings.ts';
import { didYouMean, folded, nearest } from './spelling.ts';
import { wordOf } from './values.ts';

const SAME_FIELDS = [
  ['token', 'bottoken', 'accesstoken'],
  ['apiroot', 'apiurl', 'baseurl'],
];
const NUMBER = /\.\d+(?=\.|$)/;
const MAX_REPORTED = 20;

/** Not `channel_filter`, `retention` or `web`, under which Ethos has settings of its other features. */
const OWN_PREFIXES = [
  ...PLATFORMS.map((platform) => `${FACTS[platform].roster.list}.0`),
  ...['delivery', 'limits', 'notify', 'webhooks.0', 'auth.oidc'],
].map((prefix) => `${folded(prefix)}.`);

/** A line that was meant for a bot's entry and cannot be read as part of it. */
export interface BotSlip {
  platform: Platform;
  /** `telegram.bots.1` */
  entry: string;
  message: string;
}

/** Every key that we read, by its folded form, with 0 for an entry's number. */
type Known = ReadonlyMap<string, string>;

function knownKeys(): Known {
  const { main, bot, credentials, webhook, oidc } = configSchema();
  const ofBots = PLATFORMS.flatMap((platform) =>
    [bot, credentials[platform]].flatMap((schema) => keysOf(schema, `${FACTS[platform].roster.list}.0`)),
  );
  return new Map(
    [
      ...ofBots,
      ...PAIRED_DEVICE_KEYS,
      ...keysOf(main),
      ...keysOf(oidc, 'auth.oidc'),
      ...keysOf(webhook, 'webhooks.0'),
    ].map((key) => [folded(key), key]),
  );
}

export function checkMainKeys(main: Settings, findings: Findings) {
  const known = knownKeys();
  const inBots: BotSlip[] = [];
  const unusable = new Map<Platform, Config['unusable'][number]>();
  for (const line of main.lines) {
    if (findings.problems.length >= MAX_REPORTED) break;
    const last = main.get(line.key);
    if (last && wordOf(last) !== wordOf(line) && known.has(patternOf(line.key))) {
      findings.warnings.add(located(line, `${line.key} is set again on line ${last.line}, which wins. Keep only one.`));
    }
    const { cause, meant = '' } = slipIn(line, known) ?? {};
    if (!cause) {
      if (isUnknownUnderOwnPrefix(line, known) && findings.warnings.size < MAX_REPORTED) {
        findings.warnings.add(located(line, `unknown key ${quoted(line.key)}, which has no effect here.`));
      }
      continue;
    }
    const message = located(line, cause);
    const [, entry = '', list = ''] = /^((.*?)\.\d+)\./.exec(meant) ?? [];
    const platform = PLATFORMS.find((name) => FACTS[name].roster.list === list);
    // Ethos's own examples have lists such as `discord.apps`. One is passed over unless a real entry may need its line.
    const isOtherList = !folded(line.key).startsWith(`${list}.`) && inItsRoster(patternOf(line.key), known);
    if (!platform || inBots.length >= MAX_REPORTED) findings.problems.push({ message });
    else if (!isOtherList || (main.numbered(list).length > 0 && !main.get(meant)))
      inBots.push({ platform, entry, message });
    else if (!unusable.has(platform)) unusable.set(platform, { platform, message });
  }
  return { inBots, unusable: [...unusable.values()] };
}

function patternOf(key: string): string {
  return folded(key.replace(NUMBER, '.0'));
}

function isUnknownUnderOwnPrefix(line: KeyLine, known: Known): boolean {
  // Any other key may have run on into its value, which may be a token.
  if (!/^[\w.-]+$/.test(line.key) || wordOf(line) === undefined) return false;
  const key = patternOf(line.key);
  return !known.has(key) && OWN_PREFIXES.some((prefix) => key.startsWith(prefix));
}

function slipIn(line: KeyLine, known: Known): { cause: string; meant?: string } | undefined {
  if (looksLikePolicy(line)) {
    return { cause: 'a policy gates nothing in this file. Did you mean to put it in personalities/<id>/config.yaml?' };
  }
  // With its colon left out, a key runs on into its value, which may be a token.
  const typed = /^[\w.-]+/.exec(line.key || line.value)?.[0] ?? '';
  const number = NUMBER.exec(typed)?.[0] ?? '.0';
  const key = patternOf(typed);
  const slip = (cause: string, pattern: string, value = '') => {
    const meant = pattern.replace('.0', number);
    return { cause: `${cause}${didYouMean(meant + value)}`, meant };
  };
  const exact = known.get(key);
  if (exact) return line.key === typed ? undefined : slip('this line has no colon.', exact, ': …');
  const child = [...known].find(([other]) => other.startsWith(`${key}.`))?.[1];
  if (child && line.key && /^[[{]\s*[^\s\]}]|^[[{]$/.test(wordOf(line) ?? '')) {
    return slip(`${line.key} takes one key to a line.`, child, ': …');
  }
  if (child || !key.includes('.')) return undefined;
  const meant = inItsRoster(key, known) ?? nearest(key, [...known.values()], key.length < 12 ? 1 : 2);
  return meant === undefined ? undefined : slip(`unknown key ${quoted(typed)}.`, meant);
}

/** `slack.bots.0.token` or `telegram.bots.news.apiUrl`: a bot's key, put together as on another platform. */
function inItsRoster(key: string, known: Known): string | undefined {
  const [, platform = '', field = ''] = /^(\w+)\.(?:(?:bots|apps|accounts)\.[^.]+|0)\.(.+)$/.exec(key) ?? [];
  if (!isPlatform(platform)) return undefined;
  const spellings = SAME_FIELDS.find((fields) => fields.includes(field)) ?? [field];
  return spellings.map((spelling) => known.get(folded(`${FACTS[platform].roster.list}.0.${spelling}`))).find(Boolean);
}

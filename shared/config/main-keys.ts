// config.yaml also holds the keys of other Ethos features, so an unknown key is skipped. One that is a slip away from
// ours is refused: a skipped `delivery.unconfirmd: hold` would send a post twice.
import { isPlatform, PLATFORMS, type Platform } from '../platforms/platform.ts';
import type { Config } from './config.ts';
import { type Findings, located, quoted } from './findings.ts';
import type { KeyLine } from './key-lines.ts';
import { looksLikePolicy } from './outbound-policy.ts';
import { PAIRED_DEVICE_KEYS, ROSTERS } from './rosters.ts';
import type { Settings } from './settings.ts';
import { didYouMean, folded, nearest } from './spelling.ts';
import { wordOf } from './values.ts';

const KEYS = [
  ...Object.values(ROSTERS).flatMap(({ list, fields }) =>
    ['id', 'bind.type', 'bind.name', ...Object.keys(fields)].map((field) => `${list}.0.${field}`),
  ),
  ...PAIRED_DEVICE_KEYS.map((field) => `whatsapp.0.${field}`),
  ...PLATFORMS.flatMap((platform) =>
    ['ownerUserId', 'approverUserIds', 'cardBot'].map((field) => `channel_filter.${platform}.${field}`),
  ),
  'delivery.pacing',
  'delivery.unconfirmed',
  'limits.pendingPerPersonality',
  'limits.trustedSendsPerHour',
  'limits.reviewsPerHour',
  'notify.owner',
  'notify.ownerName',
  'notify.escalateTo',
  'web.url',
];
const FOLDED_KEYS = KEYS.map(folded);
const SAME_FIELDS = [
  ['token', 'bottoken', 'accesstoken'],
  ['apiroot', 'apiurl', 'baseurl'],
];
const NUMBER = /\.\d+(?=\.|$)/;
const MAX_REPORTED = 20;

/** A line that was meant for a bot's entry and cannot be read as part of it. */
export interface BotSlip {
  platform: Platform;
  /** `telegram.bots.1.` */
  prefix: string;
  line: KeyLine;
  message: string;
}

export function checkMainKeys(main: Settings, findings: Findings) {
  const inBots: BotSlip[] = [];
  const unusable = new Map<Platform, Config['unusable'][number]>();
  for (const line of main.lines) {
    if (findings.problems.length + inBots.length >= MAX_REPORTED) break;
    const slip = slipIn(line);
    if (slip) {
      const message = located(line, slip.cause);
      const prefix = /^.*?\.\d+\./.exec(slip.meant ?? '')?.[0] ?? '';
      const platform = PLATFORMS.find((name) => prefix.startsWith(`${ROSTERS[name].list}.`));
      if (!platform) findings.problems.push({ message });
      else if (isOtherList(main, line, platform, slip.meant ?? '')) {
        if (!unusable.has(platform)) unusable.set(platform, { platform, message });
      } else inBots.push({ platform, prefix, line, message });
    }
    const last = main.get(line.key);
    if (last && wordOf(last) !== wordOf(line) && FOLDED_KEYS.includes(patternOf(line.key))) {
      findings.warnings.add(located(line, `${line.key} is set again on line ${last.line}, which wins. Keep only one.`));
    }
  }
  return { inBots, unusable: [...unusable.values()] };
}

/** Ethos's own examples have lists such as `discord.apps`. One is passed over unless a real entry may need its line. */
function isOtherList(main: Settings, line: KeyLine, platform: Platform, meant: string): boolean {
  const { list } = ROSTERS[platform];
  if (folded(line.key).startsWith(`${list}.`) || !inItsRoster(patternOf(line.key))) return false;
  return main.numbered(list).length === 0 || main.get(meant) !== undefined;
}

function patternOf(key: string): string {
  return folded(key.replace(NUMBER, '.0'));
}

function slipIn(line: KeyLine): { cause: string; meant?: string } | undefined {
  if (looksLikePolicy(line)) {
    return { cause: 'a policy gates nothing in this file. Did you mean to put it in personalities/<id>/config.yaml?' };
  }
  // With its colon left out, a key runs on into its value, which may be a token.
  const typed = /^[\w.-]+/.exec(line.key || line.value)?.[0] ?? '';
  const number = NUMBER.exec(typed)?.[0] ?? '.0';
  const key = patternOf(typed);
  const slip = (cause: string, known: string, value = '') => {
    const meant = known.replace('.0', number);
    return { cause: `${cause}${didYouMean(meant + value)}`, meant };
  };
  const known = KEYS[FOLDED_KEYS.indexOf(key)];
  if (known) return line.key === typed ? undefined : slip('this line has no colon.', known, ': …');
  const child = KEYS[FOLDED_KEYS.findIndex((known) => known.startsWith(`${key}.`))];
  if (child && line.key && /^[[{]\s*[^\s\]}]|^[[{]$/.test(wordOf(line) ?? '')) {
    return slip(`${line.key} takes one key to a line.`, child, ': …');
  }
  if (child || !key.includes('.')) return undefined;
  const meant = inItsRoster(key) ?? nearest(key, KEYS, key.length < 12 ? 1 : 2);
  return meant === undefined ? undefined : slip(`unknown key ${quoted(typed)}.`, meant);
}

/** `slack.bots.0.token` or `telegram.bots.news.apiUrl`: a bot's key, put together as on another platform. */
function inItsRoster(key: string): string | undefined {
  const [, platform = '', field = ''] = /^(\w+)\.(?:(?:bots|apps|accounts)\.[^.]+|0)\.(.+)$/.exec(key) ?? [];
  if (!isPlatform(platform)) return undefined;
  const spellings = SAME_FIELDS.find((fields) => fields.includes(field)) ?? [field];
  const candidates = spellings.map((spelling) => `${ROSTERS[platform].list}.0.${spelling}`);
  return KEYS.find((known) => candidates.includes(folded(known)));
}

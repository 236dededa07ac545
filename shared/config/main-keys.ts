// config.yaml also holds the keys of other Ethos features, so an unknown key is skipped. One that is a slip away from
// ours is refused: a skipped `delivery.unconfirmd: hold` would send a post twice.
import { isPlatform, PLATFORMS } from '../platforms/platform.ts';
import { type Findings, fail, located, quoted } from './findings.ts';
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

export function checkMainKeys(main: Settings, findings: Findings): void {
  for (const line of main.lines) {
    if (findings.problems.length >= MAX_REPORTED) return;
    findings.orProblem(() => checkLine(line));
    const last = main.get(line.key);
    if (last && wordOf(last) !== wordOf(line) && FOLDED_KEYS.includes(patternOf(line.key))) {
      findings.warnings.add(located(line, `${line.key} is set again on line ${last.line}, which wins. Keep only one.`));
    }
  }
}

function patternOf(key: string): string {
  return folded(key.replace(NUMBER, '.0'));
}

function checkLine(line: KeyLine): void {
  if (looksLikePolicy(line)) {
    fail(line, 'a policy gates nothing in this file. Did you mean to put it in personalities/<id>/config.yaml?');
  }
  // With its colon left out, a key runs on into its value, which may be a token.
  const typed = /^[\w.-]+/.exec(line.key || line.value)?.[0] ?? '';
  const number = NUMBER.exec(typed)?.[0] ?? '.0';
  const key = patternOf(typed);
  const suggest = (known: string) => didYouMean(`${known.replace('.0', number)}: …`);
  if (FOLDED_KEYS.includes(key)) {
    if (line.key !== typed) fail(line, `this line has no colon.${suggest(typed)}`);
    return;
  }
  const child = KEYS[FOLDED_KEYS.findIndex((known) => known.startsWith(`${key}.`))];
  if (child && line.key && /^[[{]\s*[^\s\]}]|^[[{]$/.test(wordOf(line) ?? '')) {
    fail(line, `${line.key} takes one key to a line.${suggest(child)}`);
  }
  if (child || !key.includes('.')) return;
  const meant = inItsRoster(key) ?? nearest(key, KEYS, key.length < 12 ? 1 : 2);
  if (meant) fail(line, `unknown key ${quoted(typed)}.${didYouMean(meant.replace('.0', number))}`);
}

/** `slack.bots.0.token` or `telegram.bots.news.apiUrl`: a bot's key, put together as on another platform. */
function inItsRoster(key: string): string | undefined {
  const [, platform = '', field = ''] = /^(\w+)\.(?:(?:bots|apps|accounts)\.[^.]+|0)\.(.+)$/.exec(key) ?? [];
  if (!isPlatform(platform)) return undefined;
  const spellings = SAME_FIELDS.find((fields) => fields.includes(field)) ?? [field];
  const candidates = spellings.map((spelling) => `${ROSTERS[platform].list}.0.${spelling}`);
  return KEYS.find((known) => candidates.includes(folded(known)));
}

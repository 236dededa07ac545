// config.yaml also holds the keys of other Ethos features, so an unknown key is skipped. One that is a slip away from
// ours is refused: a skipped `delivery.unconfirmd: hold` would send a post twice.
import { PLATFORMS } from '../platforms/platform.ts';
import { type Findings, fail, quoted } from './findings.ts';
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
  'notify.owner',
  'notify.ownerName',
  'notify.escalateTo',
  'web.url',
];
const FOLDED_KEYS = KEYS.map(folded);

export function checkMainKeys(main: Settings, findings: Findings): void {
  for (const line of main.lines) {
    if (findings.problems.length >= 20) return;
    findings.orProblem(() => checkLine(line));
  }
}

function checkLine(line: KeyLine): void {
  if (looksLikePolicy(line)) {
    fail(line, 'a policy gates nothing in this file. Did you mean to put it in personalities/<id>/config.yaml?');
  }
  const typed = line.key || (/^[\w.-]+/.exec(line.value)?.[0] ?? '');
  const number = /\.\d+(?=\.|$)/.exec(typed)?.[0] ?? '.0';
  const key = folded(typed.replace(number, '.0'));
  const suggest = (known: string) => didYouMean(`${known.replace('.0', number)}: …`);
  if (FOLDED_KEYS.includes(key)) {
    if (line.key === '') fail(line, `this line has no colon.${suggest(typed)}`);
    return;
  }
  const child = KEYS[FOLDED_KEYS.findIndex((known) => known.startsWith(`${key}.`))];
  if (child && line.key && /^[[{]\s*[^\s\]}]|^[[{]$/.test(wordOf(line) ?? '')) {
    fail(line, `${line.key} takes one key to a line.${suggest(child)}`);
  }
  if (child || !key.includes('.')) return;
  const meant = nearest(key, KEYS, key.length < 12 ? 1 : 2) ?? withoutItsNumber(key);
  if (meant) fail(line, `unknown key ${quoted(typed)}.${didYouMean(meant.replace('.0', number))}`);
}

/** `telegram.bots.news.token`, where a number belongs. */
function withoutItsNumber(key: string): string | undefined {
  const numbered = key.replace(/^(\w+\.(?:bots|apps|accounts))\.[^.]+/, '$1.0');
  return KEYS[FOLDED_KEYS.indexOf(numbered)];
}

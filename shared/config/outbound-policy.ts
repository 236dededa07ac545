// Every other key of a personality may be unknown to us and is skipped. The policy is the exception: a line that looks
// like part of it is either understood or fails the load, because skipping it would leave the gate off.
import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { withoutUndefined } from '../without-undefined.ts';
import type { OutboundPolicy } from './config.ts';
import { type Findings, fail, located, quoted } from './findings.ts';
import { type KeyLine, rowsOf } from './key-lines.ts';
import { parseLine } from './parse-settings.ts';
import { configSchema, type Parsed } from './schema.ts';
import { didYouMean, folded, isNear, nearest } from './spelling.ts';
import { wordOf } from './values.ts';

const SECTION = 'outbound_policy';
const SWITCH = 'approve_before_send';
const GATE_ON = `${SECTION}.${SWITCH}: true`;

type Policy = Parsed<'policy'>;

const fields = () => Object.keys(configSchema().policy.shape);
const SWITCH_LETTERS = folded(SECTION + SWITCH);
const GUESSED_SWITCH =
  /^(outbound\.approv|approv(e|al)before|(outbound\.)?((requires?|needs?)approval|approvalrequired)$)/;
const POLICY_IN_TEXT = /(outbound[_-]?policy(\.\w{1,40})?|approve[_-]?before[_-]?send)["']?\s?[:=]/i;

export function readOutboundPolicy(lines: readonly KeyLine[], findings: Findings): OutboundPolicy {
  for (const [index, line] of lines.entries()) refuseIfMisread(line, lines[index - 1]);
  const linesOf = (field: keyof Policy) => lines.filter((line) => fieldOf(line) === field);
  const read = <Field extends keyof Policy>(field: Field) =>
    agreedValue(linesOf(field), configSchema().policy.shape[field]) as Policy[Field] | undefined;

  const gated = read(SWITCH);
  const channels = read('channels');
  const reviewer = read('approver_personality');
  const required = read('required_approvers') ?? [];
  const approvals = Math.max(read('approvals') ?? 1, required.length);
  const quorum =
    approvals > 1 || required.length > 0
      ? withoutUndefined({ approvals, required: required[0] ? required : undefined })
      : undefined;
  const [ladder] = linesOf('trust_ladder');
  if (ladder && quorum && read('trust_ladder')) {
    findings.warnings.add(
      located(ladder, `${ladder.key} is off, since one person's trust would get round the others who must approve.`),
    );
  }
  const trustLadder = quorum ? false : read('trust_ladder');
  const autoPromoteAfter = read('auto_promote_after');

  const first = lines.find(fieldOf);
  if (first && gated === undefined) {
    fail(first, `${first.key} does nothing without ${SECTION}.${SWITCH}. Did you mean to add "${GATE_ON}"?`);
  }
  const [promotion] = linesOf('auto_promote_after');
  if (promotion && autoPromoteAfter && trustLadder === undefined) {
    findings.warnings.add(located(promotion, `${promotion.key} does nothing without "${SECTION}.trust_ladder: true".`));
  }
  return withoutUndefined<OutboundPolicy>({
    approval: gated === undefined ? 'unset' : gated ? 'on' : 'off',
    channels,
    reviewer,
    quorum,
    gateOwnChat: read('gate_own_chat') || undefined,
    trustLadder: trustLadder ?? false,
    autoPromoteAfter: trustLadder ? autoPromoteAfter : undefined,
  });
}

/** Whether whoever typed this line was probably writing a policy. */
export function looksLikePolicy(line: KeyLine): boolean {
  const key = folded(line.key || line.value);
  const words = line.key ? key.split('.') : [...key.split(/[.:=]/), ...line.value.split(/[\s.:=]/).map(folded)];
  return (
    words.some(isTelling) || GUESSED_SWITCH.test(key) || spellsSwitch(line.key + line.value) || hasPolicyInValue(line)
  );
}

/** Whether the text starts with about the letters of the switch, whatever stands between them. */
function spellsSwitch(text: string): boolean {
  const letters = text.toLowerCase().replace(/[^a-z]/g, '');
  return isNear(letters.slice(0, SWITCH_LETTERS.length), SWITCH_LETTERS, 4);
}

function isTelling(word: string): boolean {
  const tellingWords = [SECTION, ...fields().filter((field) => field !== 'channels' && field !== 'approvals')].map(
    folded,
  );
  return tellingWords.some((telling) => word.includes(telling) || isNear(word, telling, 2));
}

/** A line appended to a file that had no final newline, or indented so that it reads as the rest of the one above. */
function hasPolicyInValue(line: KeyLine): boolean {
  const startsAsPolicy = (row: string) => (row.split(/[\s:=]/, 1)[0] ?? '').split('.').map(folded).some(isTelling);
  return (
    rowsOf(line).some((row) => POLICY_IN_TEXT.test(row)) ||
    line.below.some((row) => startsAsPolicy(row) || spellsSwitch(row))
  );
}

function fieldOf(line: KeyLine): string | undefined {
  return fields().find((field) => folded(line.key) === folded(`${SECTION}.${field}`));
}

function refuseIfMisread(line: KeyLine, previous: KeyLine | undefined): void {
  if (fieldOf(line)) return;
  if (line.key === '') {
    const cause = 'this line is not "key: value"';
    if (looksLikePolicy(line)) fail(line, `${cause}.${didYouMean(GATE_ON)}`);
    // It may be the rest of a list of channels.
    if (previous && fieldOf(previous)) fail(line, `${cause}. Did you mean it as part of line ${previous.line}?`);
    return;
  }
  if (folded(line.key) === folded(SECTION)) {
    if (wordOf(line) === undefined) return;
    fail(line, `${SECTION} takes one key to a line.${didYouMean(GATE_ON)}`);
  }
  if (hasPolicyInValue(line)) {
    fail(line, `a policy key is inside the value of ${quoted(line.key)}. Did you mean it to start a line of its own?`);
  }
  const lostItsSection = ['channels', 'approvals'].includes(folded(line.key)) && previous && fieldOf(previous);
  if (!looksLikePolicy(line) && !lostItsSection) return;
  const typed = line.key.split('.').at(-1) ?? '';
  // "approve" and "approval: true" are guesses at the switch, not slips of "approvals".
  const field = nearest(
    typed,
    fields().filter((name) => name !== 'approvals' || /^\d/.test(line.value)),
    3,
  );
  const keys = field ? '' : ` The keys of ${SECTION} are ${fields().join(', ')}.`;
  fail(line, `unknown key ${quoted(line.key)}.${keys}${didYouMean(`${SECTION}.${field ?? SWITCH}`)}`);
}

function agreedValue([first, ...repeats]: KeyLine[], kind: z.ZodType): unknown {
  if (!first) return undefined;
  const value = parseLine(kind, first);
  const other = repeats.find((line) => !isDeepStrictEqual(parseLine(kind, line), value));
  if (other) fail(other, `${other.key} contradicts line ${first.line}. Did you mean to keep only one of them?`);
  return value;
}

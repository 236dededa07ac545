import type { Output } from '../../shared/api/schemas.ts';
import {
  agentClaims,
  amendmentLine,
  clip,
  destinationHeading,
  destinationLabel,
  destinationOf,
  holdLine,
  partlySentLabel,
  resendLine,
  reviewLine,
  votesLine,
  warningLinesOf,
} from '../../shared/describe.ts';
import { type Field, LOOKS_LIKE_MARKDOWN, postFields } from '../../shared/describe-post.ts';
import { type ActionName, offeredActions, offeredAmendments } from '../../shared/model/actions.ts';
import type { Attempt, Item } from '../../shared/model/item.ts';
import { revealLine } from '../../shared/text/invisible.ts';
import { argumentLines, draftView, quotedText } from './draft-view.ts';
import { isoTime, shortHash, table } from './output.ts';
import { localTime } from './times.ts';

type Shown = Pick<Output<'show'>, 'item' | 'revision' | 'attempts' | 'context'>;

const FIRST_WORDS = 72;

export function itemTable(items: Item[]): string {
  return table(
    ['ID', 'PERSONALITY', 'DESTINATION', 'SENDER', 'STATE', 'REV', 'DRAFTED'],
    items.map((item) => [
      item.id,
      item.personalityId,
      destinationOf(item),
      item.botKey || '-',
      item.state,
      item.revision,
      isoTime(item.createdAt),
    ]),
  );
}

function stateOf({ state, scheduled, hold, missingVotes, votes = [] }: Item): string {
  if (scheduled) return 'scheduled';
  const count = missingVotes && `${votes.length} of ${votes.length + missingVotes.count} approvals`;
  const remarks = [hold && 'on hold', count].filter(Boolean);
  return remarks.length > 0 ? `${state} (${remarks.join(', ')})` : state;
}

/** For a person: where each goes and how it begins. It needs the items' `text`. */
export function readableList(items: Item[]): string {
  const rowOf = (item: Item) => {
    const [event, at] = item.sentAt
      ? ['sent', item.sentAt]
      : item.sendAt
        ? ['for', item.sendAt]
        : ['drafted', item.createdAt];
    const files = item.attachments?.map(({ name }) => name).join(', ');
    const words = [item.subject, item.text || files].filter(Boolean).join(': ').slice(0, 400);
    const facts = [
      item.id,
      `revision ${item.revision}`,
      !item.sentAt && stateOf(item),
      `${event} ${localTime(at)}`,
      item.groupId,
    ];
    const details = [
      words && `│ ${clip(words.replace(/\s+/g, ' ').trim(), FIRST_WORDS)}`,
      amendmentLine(item),
      facts.filter(Boolean).join('  '),
    ];
    return [
      `${destinationLabel(item)}, from ${item.personalityId}`,
      ...details.filter(Boolean).map((line) => `  ${line}`),
    ];
  };
  return items.map((item) => rowOf(item).map(revealLine).join('\n')).join('\n\n');
}

function attemptLine(
  { number, part, startedAt, outcome, cause, settledBy, resend }: Attempt,
  parts: number,
  time: typeof isoTime,
): string {
  const facts = [
    parts > 1 && `part ${part}`,
    time(startedAt),
    outcome.replace('_', ' '),
    settledBy && `by ${settledBy}`,
    resend && `(${resend})`,
  ];
  return `#${number} ${facts.filter(Boolean).join(' ')}${cause ? ` — ${cause}` : ''}`;
}

function fieldsOf({ item, revision, attempts }: Shown, terminal: boolean): Field[] {
  const time = terminal ? localTime : isoTime;
  const partly = partlySentLabel(item);
  const unsure = item.state === 'unconfirmed' || item.state === 'abandoned';
  return [
    ['personality', item.personalityId],
    [
      'destination',
      (terminal ? destinationLabel : destinationOf)(item) + (item.threadId ? ` (thread ${item.threadId})` : ''),
    ],
    ['called', !terminal && destinationHeading(item)],
    ['group', item.groupId],
    ['send at', item.sendAt !== undefined && localTime(item.sendAt)],
    ['subject', item.subject],
    ...postFields(item),
    ['sender', item.botKey],
    ['tool', item.tool],
    ['run', item.runId],
    ['state', item.state + (item.scheduled ? ' (scheduled)' : '') + (partly ? ` (${partly})` : '')],
    [
      'revision',
      `${item.revision}${revision.author === 'agent' ? '' : ` (${item.revision > 1 ? 'edited' : 'written'} by ${revision.author})`}`,
    ],
    ['content hash', terminal ? shortHash(item.contentHash) : item.contentHash],
    ['drafted', time(item.createdAt)],
    ['expires', item.expiresAt !== undefined && !unsure && time(item.expiresAt)],
    ['review', reviewLine(item)],
    ...agentClaims(item).map(({ label, value }): Field => [label, `${value} (the agent's claim)`]),
    ['approvals', votesLine(item)],
    ['on hold', holdLine(item)],
    ['change asked', item.changeRequest],
    ['approval void', item.voidReason],
    ['approved by', item.approvedBy === 'policy' ? `policy (${item.rule}), not a person` : item.approvedBy],
    ['rejected', item.rejectionReason],
    [item.receipt?.refused ? 'partly sent' : 'failed', !unsure && item.failureReason],
    ['unconfirmed', unsure && item.failureReason && `may have been sent — ${item.failureReason}`],
    ['resend', resendLine(item, time)],
    ['waits for', item.kind === 'tool_call' && item.state === 'approved' && 'the agent to run it'],
    ['delayed', item.delayReason],
    ['sent', item.sentAt !== undefined && [time(item.sentAt), item.receipt?.url].filter(Boolean).join(' ')],
    ...attempts.map((attempt): Field => ['attempt', attemptLine(attempt, item.parts, time)]),
    ['warning', item.possibleDuplicate && 'It was sent again after an unknown attempt, so it may have appeared twice.'],
    ...warningLinesOf(item, time).map((line): Field => ['warning', line]),
  ];
}

function hintsFor(item: Item): string[] {
  const { id, revision } = item;
  const hints: Partial<Record<ActionName, string>> = {
    approve: `Approve:  ethos outbox approve ${id} --revision ${revision}`,
    move: `Move:     ethos outbox schedule ${id} <time>`,
    revoke: `Revoke:   ethos outbox revoke ${id}`,
    retry: `Retry:    ethos outbox retry ${id} --revision ${revision}`,
    delivered: `Arrived:  ethos outbox resolve ${id} delivered`,
    resend: `Resend:   ethos outbox resolve ${id} resend   (may post it twice)`,
    abandon: `Abandon:  ethos outbox resolve ${id} abandon`,
    reject: `Reject:   ethos outbox reject ${id} --reason "..."`,
    correct: `Correct:  ethos outbox correct ${id}`,
    unsend: `Unsend:   ethos outbox unsend ${id}`,
  };
  return [...offeredActions(item), ...offeredAmendments(item)].flatMap((action) => hints[action] ?? []);
}

function draftHeading({ item, revision }: Shown, terminal: boolean): string {
  const what = item.kind === 'tool_call' ? 'Arguments' : 'Text';
  const size = terminal && item.format ? 'as readers will see it' : `${Buffer.byteLength(revision.text)} bytes`;
  return `${what} (revision ${revision.revision}, ${size})`;
}

/** The diff library is loaded only for an amendment. */
async function changeLines({ item, revision }: Shown, terminal: boolean): Promise<string[]> {
  if (item.amends?.text === undefined) return [];
  return (await import('./change-view.ts')).changeView(item.amends.text, revision.text, terminal);
}

/** In a pipe the draft's source is printed byte for byte. */
export async function itemPage(shown: Shown, { terminal, hints }: { terminal: boolean; hints: boolean }) {
  const { item, revision, context } = shown;
  const markdownWarning: Field = ['warning', terminal && item.looksLikeMarkdown && LOOKS_LIKE_MARKDOWN];
  const fields = [...fieldsOf(shown, terminal), markdownWarning].flatMap(([label, value]) =>
    value ? [`  ${`${label}:`.padEnd(15)}${revealLine(value)}`] : [],
  );
  const change = await changeLines(shown, terminal);
  const draft = [
    draftHeading(shown, terminal),
    ...(terminal ? argumentLines(item.arguments) : []),
    '-----BEGIN DRAFT-----',
    terminal ? draftView(revision) : revision.text,
    '-----END DRAFT-----',
  ];
  const next = hints ? hintsFor(item) : [];
  return [
    `Outbox item ${item.id}`,
    ...fields,
    '',
    ...(context ? ["Context (the agent's claim of what this answers; never sent)", quotedText(context), ''] : []),
    ...change,
    ...(item.amends?.kind === 'deletion' ? [] : [...(change.length > 0 ? [''] : []), ...draft]),
    ...(next.length > 0 ? ['', ...next] : []),
  ].join('\n');
}

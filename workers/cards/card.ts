// What a card says, on any platform. It is always made from the store, never from the message that was tapped.
import type { Config } from '../../shared/config/config.ts';
import { agentClaims, clip, destinationOf, reviewLine } from '../../shared/describe.ts';
import type { Item } from '../../shared/item.ts';
import { actionsFor, isInFlight } from '../../shared/life-cycle.ts';
import { reveal, revealLine, spellCharacter } from '../../shared/text/invisible.ts';
import { offersTrust } from '../../shared/trust.ts';
import { type Button, buttonsFor } from './buttons.ts';

const NOTE_LENGTH = 600;
const SPELT_OUT = 'Each <U+…> stands for one character that this chat would hide or change.';

export interface Card {
  header: string;
  /** Set apart from the rest, so that it cannot pose as a verdict or a status. */
  draft?: string;
  notes: string[];
  /** An address in the notes, for a platform that does not make plain text clickable. */
  link?: string | undefined;
  buttons: Button[][];
}

/** What a platform can show. */
export interface Canvas {
  /** Visible characters that it would still change. Global. */
  alters: RegExp;
  fits(card: Card): boolean;
}

export interface Subject {
  item: Item;
  /** The card's own revision, which an edit may have superseded, and its text. */
  revision: number;
  text: string;
  sender: string;
  status: string | undefined;
  /** Whether the card is of the item's present round. */
  decides: boolean;
  unfit?: boolean | undefined;
}

export function spellOut(text: string, { alters }: Canvas): string {
  return reveal(text).replace(alters, spellCharacter);
}

function headerLines({ item, revision, sender }: Subject): string[] {
  if (item.kind === 'tool_call') {
    const expiry = item.state === 'awaiting_approval' && item.expiresAt;
    return [
      `${item.personalityId} wants to run ${item.tool} with these arguments`,
      ...(item.runId ? [`Run: ${item.runId}`] : []),
      ...(expiry ? [`Expires ${new Date(expiry).toISOString().slice(0, 16).replace('T', ' ')} UTC`] : []),
    ];
  }
  return [
    `${item.personalityId} wants to post to ${destinationOf(item)} as ${sender} — revision ${revision}`,
    ...(item.threadId ? [`Thread: ${item.threadId}`] : []),
    ...(item.subject ? [`Subject: ${item.subject}`] : []),
  ];
}

function paneOf({ id }: Item, { webUrl = '' }: Config): string {
  return `${webUrl}/items/${id}`;
}

function tooLong({ item, text }: Subject, config: Config): string {
  const what = item.kind === 'tool_call' ? 'These arguments are' : 'This draft is';
  return (
    `${what} too long to show here (${[...text].length} characters), so it cannot be approved here. ` +
    `Read it in the web UI: ${paneOf(item, config)} or with: ethos outbox show ${item.id}`
  );
}

export function composeCard(subject: Subject, canvas: Canvas, config: Config): Card {
  const { item, text } = subject;
  // Whoever wrote a line, it stays one line, so that it cannot pass for the next.
  const line = (words: string) => spellOut(revealLine(words), canvas);
  const block = (lines: (string | undefined)[]) =>
    lines.flatMap((words) => (words ? [clip(line(words), NOTE_LENGTH)] : [])).join('\n');
  const buttons = (showsText: boolean) =>
    subject.decides ? buttonsFor(item, { showsText, offersTrust: offersTrust(config, item) }) : [];

  const header = headerLines(subject).map(line).join('\n');
  const status = block([subject.status]);
  const draft = spellOut(text, canvas);
  const about = [
    block([reviewLine(item)]),
    block([
      ...(item.warnings ?? []).map(({ message }) => `⚠️ ${message}`),
      draft === text.replaceAll('\r\n', '\n') ? undefined : SPELT_OUT,
    ]),
    block(agentClaims(item).map(({ label, value }) => `The agent's claim (${label}): ${value}`)),
  ];
  const notes = [...(subject.revision === item.revision ? about : []), status].filter(Boolean);
  const link = item.state === 'sent' && subject.revision === item.revision ? item.receipt?.url : undefined;
  const whole = { header, draft, notes, link, buttons: buttons(true) };
  if (!subject.unfit && canvas.fits(whole)) return whole;

  const awaitsReader = subject.decides && !isInFlight(item.state) && actionsFor(item).length > 0;
  return {
    header,
    notes: [awaitsReader ? tooLong(subject, config) : '', status].filter(Boolean),
    link: awaitsReader && config.webUrl ? paneOf(item, config) : link,
    buttons: buttons(false),
  };
}

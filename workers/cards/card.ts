// What a card says, on any platform. It is always made from the store, never from the message that was tapped.
import type { Config } from '../../shared/config/config.ts';
import { agentClaims, clip, destinationOf, reviewLine, utcTime } from '../../shared/describe.ts';
import { offeredActions } from '../../shared/model/actions.ts';
import type { Item } from '../../shared/model/item.ts';
import { isInFlight } from '../../shared/model/life-cycle.ts';
import { reveal, revealLine, spellCharacter } from '../../shared/text/invisible.ts';
import { laddersOf } from '../../shared/trust.ts';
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
export interface CardFormat {
  /** Visible characters that it would still change. Global. */
  alters: RegExp;
  fits(card: Card): boolean;
}

export interface CardContent {
  item: Item;
  /** The card's own revision, which an edit may have superseded, and its text. */
  revision: number;
  text: string;
  sender: string;
  status: string | undefined;
  /** Whether the card is of the item's present round. Only then has it buttons. */
  isCurrent: boolean;
  unfit?: boolean | undefined;
}

export function spellOut(text: string, { alters }: CardFormat): string {
  return reveal(text).replace(alters, spellCharacter);
}

/** Whoever wrote the words, they stay on one line, so that they cannot pass for the next. */
export function cardLine(words: string, format: CardFormat): string {
  return spellOut(revealLine(words), format);
}

export function textCard(header: string): Card {
  return { header, notes: [], buttons: [] };
}

function headerLines({ item, revision, sender }: CardContent): string[] {
  if (item.kind === 'tool_call') {
    const expiry = item.state === 'awaiting_approval' && item.expiresAt;
    return [
      `${item.personalityId} wants to run ${item.tool} with these arguments`,
      ...(item.runId ? [`Run: ${item.runId}`] : []),
      ...(expiry ? [`Expires ${utcTime(expiry)}`] : []),
    ];
  }
  return [
    `${item.personalityId} wants to post to ${destinationOf(item)} as ${sender} — revision ${revision}`,
    ...(item.threadId ? [`Thread: ${item.threadId}`] : []),
    ...(item.subject ? [`Subject: ${item.subject}`] : []),
  ];
}

function itemUrl({ id }: Item, { webUrl = '' }: Config): string {
  return `${webUrl}/items/${id}`;
}

function tooLong({ item, text }: CardContent, config: Config): string {
  const what = item.kind === 'tool_call' ? 'These arguments are' : 'This draft is';
  return (
    `${what} too long to show here (${[...text].length} characters), so it cannot be approved here. ` +
    `Read it in the web UI: ${itemUrl(item, config)} or with: ethos outbox show ${item.id}`
  );
}

export function composeCard(content: CardContent, format: CardFormat, config: Config): Card {
  const { item, text } = content;
  const line = (words: string) => cardLine(words, format);
  const block = (lines: (string | undefined)[]) =>
    lines.flatMap((words) => (words ? [clip(line(words), NOTE_LENGTH)] : [])).join('\n');
  const buttons = (showsText: boolean) => (content.isCurrent ? buttonsFor(item, showsText, laddersOf(config)) : []);

  const header = headerLines(content).map(line).join('\n');
  const status = block([content.status]);
  const draft = spellOut(text, format);
  const about = [
    block([reviewLine(item)]),
    block([
      ...(item.warnings ?? []).map(({ message }) => `⚠️ ${message}`),
      draft === text.replaceAll('\r\n', '\n') ? undefined : SPELT_OUT,
    ]),
    block(agentClaims(item).map(({ label, value }) => `The agent's claim (${label}): ${value}`)),
  ];
  const notes = [...(content.revision === item.revision ? about : []), status].filter(Boolean);
  const link = item.state === 'sent' && content.revision === item.revision ? item.receipt?.url : undefined;
  const whole = { header, draft, notes, link, buttons: buttons(true) };
  if (!content.unfit && format.fits(whole)) return whole;

  const awaitsReader = content.isCurrent && !isInFlight(item.state) && offeredActions(item).length > 0;
  return {
    header,
    notes: [awaitsReader ? tooLong(content, config) : '', status].filter(Boolean),
    link: awaitsReader && config.webUrl ? itemUrl(item, config) : link,
    buttons: buttons(false),
  };
}

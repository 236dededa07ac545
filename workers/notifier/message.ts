// A notice may land in a shared chat or inbox. It names items and never quotes one: no text, subject, note or arguments.
import { type Config, timeIn } from '../../shared/config/config.ts';
import { clip, destinationsLabel, partlySentLabel, resendLine, votesLine } from '../../shared/describe.ts';
import type { Item } from '../../shared/model/item.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import type { Platform } from '../../shared/platforms/platform.ts';
import { credentialKind } from '../../shared/text/credentials.ts';
import { revealLine } from '../../shared/text/invisible.ts';
import { splitText } from '../../shared/text/split.ts';
import { type Notice, personalityOf, TOPICS, type Topic } from './notice.ts';

const MAX_LENGTH = 4000;
const MAX_LISTED = 10;

const HEADINGS: Record<Topic, string> = {
  pause: 'Publishing paused or resumed',
  escalation: 'Escalated, with no decision yet',
  hold: 'On hold, and waiting for you',
  unconfirmed: 'Unconfirmed, and may have been sent',
  failed: 'Failed',
  refused: 'Sent, but not to every recipient',
  expired: 'Expired',
  void: 'Approval void, waiting again',
  reminder: 'Reminder, still waiting for a decision',
  draft: 'New, waiting for approval',
};

/** Each destination's own outcome is told by itself. On any other topic, a group is one entry. */
const OUTCOMES: Topic[] = ['failed', 'refused', 'unconfirmed'];

const PAUSE_COMMANDS: Partial<Record<Platform, string>> = { telegram: '/pause_', slack: '/outbox pause ' };

/** A notice, and the items that it stands for. */
type Entry = Notice & { items: Item[] };

function entriesOf(notices: Notice[]): Entry[] {
  const entries = new Map<unknown, Entry>();
  for (const notice of notices) {
    const item = notice.topic === 'pause' ? undefined : notice.item;
    const key = (!OUTCOMES.includes(notice.topic) && item?.groupId) || notice;
    const entry = entries.get(key) ?? { ...notice, items: [] };
    if (item) entry.items.push(item);
    entries.set(key, entry);
  }
  return [...entries.values()];
}

/** Whatever it holds, it stays on its line and cannot start another field. */
function inLine(text: string, length = 100): string {
  return clip(revealLine(text), length);
}

/** The agent's own words. A link among them would look like one of ours. */
function quoted(text: string, length?: number): string {
  if (credentialKind(text)) return 'withheld: it looks like a credential';
  return JSON.stringify(inLine(text.replace(/\b(?:https?:\/\/|tg:\/\/|www\.)\S+/gi, '[link]'), length));
}

function claim(text: string | undefined, length?: number): string {
  if (!text) return 'none stated';
  return `(the agent's claim) ${quoted(text, length)}`;
}

/** A post that has a time needs its decision by then, although the draft expires later. */
function decisionTime({ sendAt, expiresAt }: Item, config: Config): string {
  const expiry = timeIn(config, expiresAt);
  return sendAt === undefined ? expiry : `${timeIn(config, sendAt)} to post on time, and at the latest ${expiry}`;
}

function handOff(item: Item, { items, row }: Entry, config: Config, pauseCommand?: string): string {
  const { notify, webUrl } = config;
  const isCall = item.kind === 'tool_call';
  const decision = isCall ? 'approve or reject tool call' : 'approve, revise, or reject draft';
  const evidence = [
    `decision record ${row.id}`,
    item.routeVersion && `route ${item.routeVersion}`,
    item.eventId && `event ${quoted(item.eventId)}`,
    webUrl && `${webUrl}/items/${item.id}`,
  ];
  return [
    `Decision: ${decision} ${item.id} (revision ${item.revision}, from ${inLine(item.personalityId)})`,
    `Target: ${inLine(destinationsLabel(items), 300)} (${item.destinationClass})`,
    `Uncertainty: ${claim(item.uncertainty, 200)}`,
    `Data class: ${claim(item.dataClass)}`,
    `Owner: ${inLine(item.hold?.owner ?? item.owner ?? notify.ownerName ?? 'not named')}`,
    `Decision by: ${decisionTime(item, config)}`,
    `Safe interim state: HOLD — ${isCall ? 'the tool does not run' : 'no external delivery'}`,
    `Evidence: ${evidence.filter(Boolean).join('; ')}`,
    ...(pauseCommand ? [`To pause this route: ${items.map(({ id }) => pauseCommand + id).join(' , ')}`] : []),
  ].join('\n');
}

function textOf(notice: Entry, config: Config, pauseCommand: string | undefined): string {
  const { row } = notice;
  if (notice.topic === 'pause') return `• ${inLine(row.decidedBy ?? 'An operator')} ${inLine(row.cause, 300)}`;
  const { topic, item } = notice;
  if (topic === 'escalation') return `\n${handOff(item, notice, config, pauseCommand)}`;
  const deadline = `decide by ${decisionTime(item, config)}`;
  const isUnescalated = row.code === 'outbox.escalate' && config.notify.escalateTo.length > 0;
  const details = {
    draft: [item.review && `review ${item.review.verdict.toUpperCase()}`, votesLine(item), deadline],
    reminder: [
      isUnescalated && 'not escalated, as no second contact may decide it',
      item.hold && `on hold for ${item.hold.owner}`,
      votesLine(item),
      deadline,
    ],
    hold: [`held by ${item.hold?.by}`, item.hold && quoted(item.hold.reason, 200), deadline],
    void: [row.cause, deadline],
    expired: [row.cause, partlySentLabel(item) ?? (item.kind === 'tool_call' ? 'it did not run' : 'nothing was sent')],
    failed: [partlySentLabel(item), item.failureReason],
    refused: [item.failureReason],
    unconfirmed: [partlySentLabel(item), item.failureReason],
  }[topic];
  const what = `${item.id} ${inLine(item.personalityId)} → ${inLine(destinationsLabel(notice.items), 300)}`;
  const entry = `• ${what}: ${inLine(details.filter(Boolean).join('; '), 300)}`;
  const resend = topic === 'unconfirmed' && resendLine(item, (at) => timeIn(config, at));
  return resend ? `${entry}\n  ${resend}` : entry;
}

/** The latest notices, taken from each personality in turn so that one cannot crowd out another. The first matters most. */
function pickListed(notices: Entry[]): Entry[] {
  const counts = new Map<string | undefined, number>();
  const ranked = notices.toReversed().map((notice) => {
    const rank = counts.get(personalityOf(notice)) ?? 0;
    counts.set(personalityOf(notice), rank + 1);
    return { notice, rank };
  });
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_LISTED)
    .map(({ notice }) => notice);
}

/**
 * One message for any number of notices: every topic with its count, and as many of the latest as fit. With
 * `hearsCommands`, the bot that sends it is listened to.
 */
export function composeMessage(notices: Notice[], config: Config, platform: Platform, hearsCommands = false) {
  const pauseCommand = hearsCommands ? PAUSE_COMMANDS[platform] : undefined;
  const sections = TOPICS.flatMap((topic) => {
    const all = entriesOf(notices.filter((notice) => notice.topic === topic));
    const entries = pickListed(all).map((notice) => textOf(notice, config, pauseCommand));
    return all.length > 0 ? [{ heading: `${HEADINGS[topic]} (${all.length})`, count: all.length, entries }] : [];
  });
  const where = config.webUrl ? `${clip(config.webUrl, 300)} or run ethos outbox review` : 'ethos outbox review';
  const needsPerson = notices.some(({ topic }) => !['pause', 'refused', 'expired'].includes(topic));
  const footer = needsPerson ? [`No answer is not an approval. To read and decide: ${where}`] : [];
  const render = () => {
    const blocks = sections.map(({ heading, count, entries }) => {
      const unlisted = count - entries.length;
      const rest = unlisted > 0 && entries.length > 0 ? [`…and ${unlisted} more`] : [];
      return [heading, ...entries.toReversed(), ...rest].join('\n');
    });
    return ['Ethos outbox', ...blocks, ...footer].join('\n\n');
  };

  const facts = FACTS[platform];
  const limit = { ...facts, maxLength: Math.min(facts.maxLength, MAX_LENGTH) };
  while (limit.lengthOf(render()) > limit.maxLength && sections.some(({ entries }) => entries.length > 0)) {
    // The longest list gives way, and among equals the least urgent.
    sections.reduce((longest, next) => (next.entries.length >= longest.entries.length ? next : longest)).entries.pop();
  }
  // If the headings and the footer alone are too long, their end is cut off.
  const [text = ''] = splitText(render(), limit);
  const subject = clip(`Ethos outbox: ${sections.map(({ heading }) => heading).join('; ')}`, 150);
  return { text, subject: platform === 'email' ? subject : undefined };
}

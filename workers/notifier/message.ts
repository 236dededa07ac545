// A notice may land in a shared chat or inbox. It names items and never quotes one: no text, subject, note or arguments.
import type { Config } from '../../shared/config/config.ts';
import { clip, destinationOf, partlySentLabel, resendLine } from '../../shared/describe.ts';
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
  unconfirmed: 'Unconfirmed, and may have been sent',
  failed: 'Failed',
  refused: 'Sent, but not to every recipient',
  expired: 'Expired',
  void: 'Approval void, waiting again',
  reminder: 'Reminder, still waiting for a decision',
  draft: 'New, waiting for approval',
};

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

function deadlineOf({ expiresAt = 0 }: Item): string {
  return `${new Date(expiresAt).toISOString().slice(0, 16)}Z`;
}

function handOff(item: Item, { notify, webUrl }: Config, recordId: string): string {
  const isCall = item.kind === 'tool_call';
  const decision = isCall ? 'approve or reject tool call' : 'approve, revise, or reject draft';
  const evidence = [
    `decision record ${recordId}`,
    item.routeVersion && `route ${item.routeVersion}`,
    item.eventId && `event ${quoted(item.eventId)}`,
    webUrl && `${webUrl}/items/${item.id}`,
  ];
  return [
    `Decision: ${decision} ${item.id} (revision ${item.revision}, from ${inLine(item.personalityId)})`,
    `Target: ${inLine(destinationOf(item))} (${item.destinationClass})`,
    `Uncertainty: ${claim(item.uncertainty, 200)}`,
    `Data class: ${claim(item.dataClass)}`,
    `Owner: ${inLine(item.hold?.owner ?? item.owner ?? notify.ownerName ?? 'not named')}`,
    `Decision by: ${deadlineOf(item)}`,
    `Safe interim state: HOLD — ${isCall ? 'the tool does not run' : 'no external delivery'}`,
    `Evidence: ${evidence.filter(Boolean).join('; ')}`,
  ].join('\n');
}

function entryOf(notice: Notice, config: Config): string {
  const { row } = notice;
  if (notice.topic === 'pause') return `• ${inLine(row.decidedBy ?? 'An operator')} ${inLine(row.cause, 300)}`;
  const { topic, item } = notice;
  if (topic === 'escalation') return `\n${handOff(item, config, row.id)}`;
  const deadline = `decide by ${deadlineOf(item)}`;
  const details = {
    draft: [item.review && `review ${item.review.verdict.toUpperCase()}`, deadline],
    reminder: [item.hold && `on hold for ${item.hold.owner}`, deadline],
    void: [row.cause, deadline],
    expired: [row.cause, partlySentLabel(item) ?? (item.kind === 'tool_call' ? 'it did not run' : 'nothing was sent')],
    failed: [partlySentLabel(item), item.failureReason],
    refused: [item.failureReason],
    unconfirmed: [partlySentLabel(item), item.failureReason],
  }[topic];
  const what = `${item.id} ${inLine(item.personalityId)} → ${inLine(destinationOf(item))}`;
  const entry = `• ${what}: ${inLine(details.filter(Boolean).join('; '), 300)}`;
  return topic === 'unconfirmed' && resendLine(item) ? `${entry}\n  ${resendLine(item)}` : entry;
}

/** The latest notices, taken from each personality in turn so that one cannot crowd out another. The first matters most. */
function pickListed(notices: Notice[]): Notice[] {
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

/** One message for any number of notices: every topic with its count, and as many of the latest as fit. */
export function composeMessage(notices: Notice[], config: Config, platform: Platform) {
  const sections = TOPICS.flatMap((topic) => {
    const group = notices.filter((notice) => notice.topic === topic);
    const entries = pickListed(group).map((notice) => entryOf(notice, config));
    return group.length > 0 ? [{ heading: `${HEADINGS[topic]} (${group.length})`, count: group.length, entries }] : [];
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

// OpenClaw writes one chat in several ways: `-100123`, `telegram:-100123`, `channel:C0123`, `-100123:topic:42`.
import { HOUR } from '../../shared/limits.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import { folded } from './settings.ts';

export interface Chat {
  platform: string;
  target: string;
  thread?: string | undefined;
}

/** Long enough for a slow turn. A reply that comes later still is queued as a draft. */
const TURN_MS = HOUR;

/** `platform` is empty when neither the channel nor the address names one. */
export function chatOf(channel: string | undefined, address: string, thread?: string): Chat {
  const [first = '', ...rest] = address.trim().split(':');
  const prefix = folded(first) === 'tg' ? 'telegram' : folded(first);
  const platform = channel ? folded(channel) : (rest.length > 0 && PLATFORMS.find((known) => known === prefix)) || '';
  const local = prefix === platform && rest.length > 0 ? rest.join(':') : address.trim();
  // A Discord user's id is not that of a channel, so it keeps its prefix and the outbox refuses it.
  const target = local.replace(platform === 'discord' ? /^channel:/i : /^(channel|group|chat|user):/i, '');
  const topic = platform === 'telegram' && /^(.+?):(?:topic:)?(\d+)$/.exec(target);
  return topic ? { platform, target: topic[1] ?? '', thread: thread ?? topic[2] } : { platform, target, thread };
}

/** A Discord thread is a channel of its own, and may be anywhere. Session keys hold ids in lower case. */
export function chatKey({ platform, target, thread }: Chat): string {
  return folded(`${platform}:${(platform === 'discord' && thread) || target}`);
}

/** The chats in which a turn may be running: `message_sending` is not told whether it carries a reply. */
export function openChats() {
  const heard = new Map<string, { at: number; sessions: Set<string | undefined> }>();
  return {
    open(chat: Chat, sessionKey: string | undefined): void {
      const key = chatKey(chat);
      const sessions = heard.get(key)?.sessions ?? new Set();
      heard.delete(key);
      heard.set(key, { at: Date.now(), sessions: sessions.add(sessionKey) });
      for (const [oldest, { at }] of heard) {
        if (at + TURN_MS > Date.now()) break;
        heard.delete(oldest);
      }
    },
    /** A send from another session, such as a cron job's, is no reply. */
    isOpen(chat: Chat, sessionKey: string | undefined): boolean {
      const last = heard.get(chatKey(chat));
      if (!last || last.at + TURN_MS <= Date.now()) return false;
      return sessionKey === undefined || last.sessions.has(sessionKey) || last.sessions.has(undefined);
    },
  };
}

// Wakes the session that proposed an item when the item has an outcome. The item carries its session in `eventId`, and the
// cursor is kept on disk, so that a decision made while OpenClaw was down still arrives.
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../shared/errors.ts';
import { LIMITS, MINUTE } from '../../shared/limits.ts';
import type { OutboxEvent } from '../../shared/model/event.ts';
import { outcomes } from '../client/outcomes.ts';
import type { PluginApi, PluginService } from './host.ts';
import { agentOf, type Settings } from './settings.ts';

const PREFIX = 'openclaw:';

export function eventIdFor(sessionKey: string | undefined): string | undefined {
  return sessionKey && PREFIX.length + sessionKey.length <= LIMITS.nameLength ? PREFIX + sessionKey : undefined;
}

/** What to tell the agent. Nothing if it has been told already, or if a later event will say more. */
function newsOf({ type, data: { item, message } }: OutboxEvent): string | undefined {
  const isCurrent = type === `item.${item.state}` || (type === 'item.held' && item.hold !== undefined);
  if (!isCurrent || type === 'item.cancelled') return undefined;
  if (item.kind === 'message') {
    const wasAnswered = type === 'item.sent' && item.approvedBy === 'policy' && !item.sendAt;
    return type === 'item.approved' || wasAnswered ? undefined : `Your draft ${item.id}: ${message}`;
  }
  if (type === 'item.approved') return `${message}\nMake the identical call again to run it.`;
  return type === 'item.sent' || item.rule !== 'gated' ? undefined : message;
}

export function wakeService({ runtime, logger }: PluginApi, settings: Settings): PluginService {
  let stopping = new AbortController();
  let running: Promise<void> | undefined;

  function wake(event: OutboxEvent): void {
    const { eventId, personalityId } = event.data.item;
    const text = newsOf(event);
    if (!text || !eventId?.startsWith(PREFIX)) return;
    const sessionKey = eventId.slice(PREFIX.length);
    // Any holder of a key can write an eventId, so one personality's item never wakes another's agent.
    if ((settings.personalityOf(agentOf(sessionKey)) ?? personalityId) !== personalityId) return;
    try {
      runtime.system.enqueueSystemEvent(`Approval outbox. ${text}`, { sessionKey, contextKey: `ethos:${event.id}` });
      // With this source, intent and reason, OpenClaw runs the turn even where heartbeats are not scheduled.
      runtime.system.requestHeartbeat({ source: 'hook', intent: 'immediate', reason: 'hook:ethos-outbox', sessionKey });
    } catch (error) {
      logger.warn(`ethos-outbox could not wake ${sessionKey}: ${messageOf(error)}`);
    }
  }

  async function follow(cursorFile: string, signal: AbortSignal): Promise<void> {
    await mkdir(dirname(cursorFile), { recursive: true });
    const after = await readFile(cursorFile, 'utf8').catch(() => undefined);
    for await (const event of outcomes(settings.outbox(), { after: after || undefined, signal })) {
      wake(event);
      await writeFile(`${cursorFile}.new`, event.id);
      await rename(`${cursorFile}.new`, cursorFile);
    }
  }

  async function keepFollowing(cursorFile: string, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await follow(cursorFile, signal).catch((error) =>
        logger.warn(`ethos-outbox cannot read outcomes: ${messageOf(error)}`),
      );
      await sleep(MINUTE, undefined, { signal }).catch(() => {});
    }
  }

  return {
    id: 'ethos-outbox-outcomes',
    start({ stateDir }) {
      stopping = new AbortController();
      running = keepFollowing(join(stateDir, 'ethos-outbox', 'cursor'), stopping.signal);
    },
    async stop() {
      stopping.abort();
      await running;
    },
  };
}

import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import type { Logger } from 'pino';
import { beat, leave } from '../queues/fleet/hosts.ts';
import type { Outbox } from '../queues/outbox.ts';
import { policyDigest } from '../shared/config/policy-digest.ts';
import { sha256 } from '../shared/content-hash.ts';
import { type Host, type HostNotice, troubleReporter } from './role.ts';

export async function joinFleet({ store, config }: Outbox, log: Logger, roles: string[]): Promise<Host> {
  const id = `${hostname()}-${process.pid}-${randomBytes(2).toString('hex')}`;
  const site = sha256(`${hostname()}\n${config.current().stateDir}`).slice(0, 8);
  const startedAt = await store.now();
  const notices = new Map<string, HostNotice>();
  const everHeld = new Set<string>();
  const reportTrouble = troubleReporter(log, 'heartbeat failed');
  let bots: string[] = [];
  let digest = policyDigest(config.current());
  let url: string | undefined;
  let gone = false;

  async function send() {
    if (gone) return;
    const problems = config.current().problems.map(({ message, personality }) => ({ message, personality }));
    const heartbeat = {
      id,
      site,
      url,
      roles,
      bots,
      startedAt,
      policyDigest: digest,
      notices: [...problems, ...notices.values()],
    };
    const dropped = [...everHeld].filter((bot) => !bots.includes(bot));
    await beat(store, config.current(), heartbeat, dropped).catch(reportTrouble);
  }

  await send();
  const timer = setInterval(send, store.windows.heartbeatMs);
  const stopWatching = config.onChange((changed) => {
    digest = policyDigest(changed);
    void send();
  });
  // After an outage its last heartbeat may be old enough for direct sends to be refused.
  store.onReconnect(send);

  return {
    id,
    site,
    hold(held) {
      bots = held;
      for (const bot of held) everHeld.add(bot);
      return send();
    },
    listenAt(address) {
      url = address;
      return send();
    },
    notice(topic, notice) {
      if (notices.get(topic)?.message === notice?.message) return;
      if (notice) notices.set(topic, notice);
      else notices.delete(topic);
      void send();
    },
    async leave() {
      gone = true;
      clearInterval(timer);
      stopWatching();
      await leave(store, id, [...everHeld]).catch(reportTrouble);
    },
  };
}

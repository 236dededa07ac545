import type { Config } from '../../shared/config/config.ts';
import type { HostReport } from '../../shared/fleet.ts';
import { gateToRemember } from '../../shared/gate/gate.ts';
import type { Store } from '../store.ts';

export type Heartbeat = Omit<HostReport, 'seenAt' | 'live'>;

/** `dropped` are the bots that the host held at its last heartbeat and holds no longer. */
export async function beat(store: Store, config: Config, heartbeat: Heartbeat, dropped: string[]): Promise<void> {
  const gates = Object.fromEntries(
    [...config.personalities].map(([id, personality]) => [id, gateToRemember(personality)]),
  );
  await store.run('heartbeat', {
    id: heartbeat.id,
    report: JSON.stringify(heartbeat),
    bots: heartbeat.bots,
    dropped,
    gates,
  });
}

export async function leave(store: Store, id: string, bots: string[]): Promise<void> {
  await store.run('heartbeat', { id, dropped: bots, leaving: true });
}

export async function readHosts(store: Store, now: number): Promise<HostReport[]> {
  const reports = await store.read((redis) => redis.hvals(store.key('hosts')));
  const heartbeats: Heartbeat[] = reports.map((json) => JSON.parse(json));
  const seen = await store.read((redis) =>
    Promise.all(heartbeats.map(({ id }) => redis.zscore(store.key('heartbeats'), id))),
  );
  return heartbeats
    .map((heartbeat, index) => {
      const seenAt = Number(seen[index]);
      return { ...heartbeat, seenAt, live: now - seenAt <= store.windows.hostLiveMs };
    })
    .sort((a, b) => a.startedAt - b.startedAt);
}

export async function isHeldByLiveHost(store: Store, bot: string): Promise<boolean> {
  const since = (await store.now()) - store.windows.hostLiveMs;
  return (await store.read((redis) => redis.zcount(store.key(`holders:${bot}`), since, '+inf'))) > 0;
}

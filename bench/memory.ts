import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { WINDOWS } from '../shared/limits.ts';
import { inParallel, post, type Row, type Section } from './measure.ts';
import { type Rig, withTelegram } from './rig.ts';
import { CHATS, CLIENTS } from './throughput.ts';

const POSTS = 20_000;
const IDLE_MS = 3000;

/** A process's resident size now (VmRSS) or at its highest (VmHWM), in megabytes. Linux only. */
export function residentMb(pid: number, field: 'VmRSS' | 'VmHWM'): number {
  return (
    (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024) / 1e6
  );
}

async function redisUsage(rig: Rig) {
  while ((await rig.operator.list({ state: 'approved,sending', limit: 1 })).items.length > 0) await sleep(100);
  // The reconciler is at most a pass behind in sealing and packing the audit log.
  await sleep(WINDOWS.reconcileMs + 1000);
  const info = await rig.outbox.store.read((redis) => redis.info());
  const field = (name: string) => Number(new RegExp(`^${name}:([\\d.]+)`, 'm').exec(info)?.[1]);
  return {
    bytes: field('used_memory') - field('mem_aof_buffer') - field('mem_clients_normal'),
    ms: (field('used_cpu_sys') + field('used_cpu_user')) * 1000,
  };
}

/** What a post costs Redis, measured as the growth over many, and what they all cost the gateway. */
export const memory: Section = () =>
  withTelegram({}, async (rig) => {
    await sleep(IDLE_MS);
    const idle = residentMb(rig.gatewayPid, 'VmRSS');
    await inParallel(CHATS, CLIENTS, (index) => rig.lifeCycle(post(index)));
    const before = await redisUsage(rig);
    const ids = await inParallel(POSTS, CLIENTS, (index) => rig.propose(post(index % CHATS)));
    const waiting = await redisUsage(rig);
    await inParallel(POSTS, CLIENTS, (index) => rig.approve(ids[index] as string));
    const sent = await redisUsage(rig);
    const limit = (what: string, ours: number, baseline: number, unit: string): Row => {
      return { measure: `${what}, against ${baseline} ${unit}`, ours, baseline, unit, atMost: 1 };
    };
    return [
      limit('Redis memory for a waiting 280-byte post', (waiting.bytes - before.bytes) / POSTS, 1400, 'B'),
      limit('Redis memory for a sent 280-byte post', (sent.bytes - before.bytes) / POSTS, 1800, 'B'),
      limit('Gateway RSS with one Telegram bot, idle', idle, 85, 'MB'),
      limit('Gateway RSS at its peak over 20,000 posts', residentMb(rig.gatewayPid, 'VmHWM'), 150, 'MB'),
      {
        measure: 'Redis CPU for a life cycle, against 1 ms',
        ours: (sent.ms - before.ms) / POSTS,
        baseline: 1,
        unit: 'ms',
      },
    ];
  });

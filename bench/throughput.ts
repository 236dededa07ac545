import type { StandIn } from '../infra/stand-ins/stand-in.ts';
import { inParallel, inTurn, median, post, type Section, timed } from './measure.ts';
import { type Rig, withTelegram } from './rig.ts';

const CHATS = 256;
const POSTS = 16 * CHATS;
const CLIENTS = 64;
const ROUNDS = 5;

/** Posts a second, from the first request until the platform has the last post. */
async function rate(telegram: StandIn, count: number, request: (index: number) => Promise<unknown>): Promise<number> {
  telegram.posts.length = 0;
  telegram.requests.length = 0;
  const ms = await timed(() => Promise.all([inParallel(count, CLIENTS, request), telegram.waitForPosts(count)]));
  return (count / ms) * 1000;
}

async function rateOfApprovals(rig: Rig, telegram: StandIn, count: number, chats: number): Promise<number> {
  const ids = await inParallel(count, CLIENTS, (index) => rig.propose(post(index % chats)));
  return rate(telegram, count, (index) => rig.approve(ids[index] as string));
}

function rateOfDrafts(telegram: StandIn, send: (draft: object) => Promise<unknown>): Promise<number> {
  const drafts = Array.from({ length: POSTS }, (_, index) => post(index % CHATS));
  return rate(telegram, POSTS, (index) => send(drafts[index] as object));
}

export const posting: Section = () =>
  withTelegram({ latencyMs: 50 }, async (rig, telegram) => {
    const addJob = await rig.startFloor();
    const { ours, floor } = await inTurn(ROUNDS, {
      ours: () => rateOfApprovals(rig, telegram, POSTS, CHATS),
      floor: () => rateOfDrafts(telegram, addJob),
    });
    return [
      {
        measure: 'Posts over 256 chats, the platform taking 50 ms',
        ours: median(ours),
        baseline: median(floor),
        unit: '/s',
        atLeast: 0.7,
      },
    ];
  });

export const lifeCycles: Section = () =>
  withTelegram({}, async (rig, telegram) => {
    const addJob = await rig.startFloor();
    const { ours, floor } = await inTurn(ROUNDS, {
      ours: () => rateOfDrafts(telegram, async (draft) => rig.approve(await rig.propose(draft))),
      floor: () => rateOfDrafts(telegram, addJob),
    });
    return [
      {
        measure: 'Whole life cycles over HTTP',
        ours: median(ours),
        baseline: median(floor),
        unit: '/s',
        atLeast: 0.25,
      },
    ];
  });

export const isolation: Section = () =>
  withTelegram({ latencyMs: 50 }, async (rig, telegram) => {
    const healthy = CHATS / 2;
    const undisturbed = () => rateOfApprovals(rig, telegram, POSTS / 2, healthy);

    /** Half of the other chats hang, and half are told to come back in a second, for as long as the measurement takes. */
    async function disturbed() {
      let release = () => {};
      const until = new Promise<void>((resolve) => {
        release = resolve;
      });
      telegram.failWith(({ chatId }) => {
        const chat = Number(chatId) - 1000;
        if (!(chat >= healthy)) return undefined;
        return chat % 2 ? { kind: 'delay', until } : { kind: 'rate-limit', retryAfterMs: 1000 };
      });
      await inParallel(healthy, CLIENTS, async (index) => rig.approve(await rig.propose(post(healthy + index))));
      const measured = await undisturbed();
      telegram.failWith();
      release();
      await telegram.waitForPosts(POSTS / 2 + healthy);
      return measured;
    }

    const rates = await inTurn(3 * ROUNDS, { undisturbed, disturbed });
    const measure = 'Posts on 128 healthy chats beside 128 throttled or hanging, against undisturbed';
    return [{ measure, ours: median(rates.disturbed), baseline: median(rates.undisturbed), unit: '/s', atLeast: 0.9 }];
  });

/** What one sent post costs Redis, measured as the growth over many. */
export const redisCost: Section = () =>
  withTelegram({}, async (rig, telegram) => {
    async function usage() {
      while ((await rig.operator.list({ state: 'approved,sending', limit: 1 })).items.length > 0);
      const info = await rig.outbox.store.read((redis) => redis.info());
      const field = (name: string) => Number(new RegExp(`^${name}:([\\d.]+)`, 'm').exec(info)?.[1]);
      return {
        bytes: field('used_memory') - field('mem_aof_buffer') - field('mem_clients_normal'),
        seconds: field('used_cpu_sys') + field('used_cpu_user'),
      };
    }
    const round = () => rateOfDrafts(telegram, async (draft) => rig.approve(await rig.propose(draft)));

    await round();
    const before = await usage();
    for (let count = 0; count < ROUNDS; count++) await round();
    const after = await usage();
    const posts = ROUNDS * POSTS;
    return [
      {
        measure: 'Redis memory for a sent 280-byte post, against 3 KB',
        ours: (after.bytes - before.bytes) / posts,
        baseline: 3072,
        unit: 'B',
        atMost: 1,
      },
      {
        measure: 'Redis CPU for a life cycle, against 1 ms',
        ours: ((after.seconds - before.seconds) / posts) * 1000,
        baseline: 1,
        unit: 'ms',
      },
    ];
  });

import type { StandIn } from '../infra/stand-ins/stand-in.ts';
import { inParallel, inTurn, median, post, type Section, timed } from './measure.ts';
import { type Rig, withTelegram } from './rig.ts';

export const CHATS = 256;
const POSTS = 16 * CHATS;
export const CLIENTS = 64;
const ROUNDS = 5;

type Step = () => Promise<unknown>;

/** Posts a second, from the first request until the platform has the last post. */
async function rate(telegram: StandIn, count: number, start: Step): Promise<number> {
  telegram.posts.length = 0;
  telegram.requests.length = 0;
  const ms = await timed(() => Promise.all([start(), telegram.waitForPosts(count)]));
  return (count / ms) * 1000;
}

async function rateOfApprovals(rig: Rig, telegram: StandIn, count: number, chats: number): Promise<number> {
  const ids = await inParallel(count, CLIENTS, (index) => rig.propose(post(index % chats)));
  return rate(telegram, count, () => inParallel(count, CLIENTS, (index) => rig.approve(ids[index] as string)));
}

function rateOfDrafts(telegram: StandIn, send: (draft: object) => Promise<unknown>): Promise<number> {
  const drafts = Array.from({ length: POSTS }, (_, index) => post(index % CHATS));
  return rate(telegram, POSTS, () => inParallel(POSTS, CLIENTS, (index) => send(drafts[index] as object)));
}

export const posting: Section = () =>
  withTelegram({ latencyMs: 50 }, async (rig, telegram) => {
    const { addJob } = await rig.startFloor();
    const { ours, floor } = await inTurn(ROUNDS, {
      ours: () => rateOfApprovals(rig, telegram, POSTS, CHATS),
      floor: () => rateOfDrafts(telegram, addJob),
    });
    const measure = 'Posts over 256 chats, the platform taking 50 ms, with each approval over HTTP';
    return [{ measure, ours: median(ours), baseline: median(floor), unit: '/s', atLeast: 0.8 }];
  });

/** Each side is paused while its backlog is filled, and timed from the moment that it is resumed. */
export const backlog: Section = () =>
  withTelegram({ latencyMs: 50 }, async (rig, telegram) => {
    const floor = await rig.startFloor();
    async function drain(pause: Step, fill: (draft: object) => Promise<unknown>, resume: Step) {
      await pause();
      await inParallel(POSTS, CLIENTS, (index) => fill(post(index % CHATS)));
      return rate(telegram, POSTS, resume);
    }
    const rates = await inTurn(ROUNDS, {
      ours: () =>
        drain(
          () => rig.admin('/pause', {}),
          rig.lifeCycle,
          () => rig.admin('/resume', {}),
        ),
      floor: () => drain(floor.pause, floor.addJob, floor.resume),
    });
    const measure = 'Draining an approved backlog over 256 chats, the platform taking 50 ms';
    return [{ measure, ours: median(rates.ours), baseline: median(rates.floor), unit: '/s', atLeast: 1 }];
  });

export const lifeCycles: Section = () =>
  withTelegram({}, async (rig, telegram) => {
    const { addJob } = await rig.startFloor();
    const { ours, floor } = await inTurn(ROUNDS, {
      ours: () => rateOfDrafts(telegram, rig.lifeCycle),
      floor: () => rateOfDrafts(telegram, addJob),
    });
    return [
      {
        measure: 'Whole life cycles over HTTP',
        ours: median(ours),
        baseline: median(floor),
        unit: '/s',
        atLeast: 0.55,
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
      await inParallel(healthy, CLIENTS, (index) => rig.lifeCycle(post(healthy + index)));
      const measured = await undisturbed();
      telegram.failWith();
      release();
      await telegram.waitForPosts(POSTS / 2 + healthy);
      return measured;
    }

    const rates = await inTurn(3 * ROUNDS, { undisturbed, disturbed });
    const measure = 'Posts on 128 healthy chats beside 128 throttled or hanging, against undisturbed';
    return [{ measure, ours: median(rates.disturbed), baseline: median(rates.undisturbed), unit: '/s', atLeast: 0.95 }];
  });

// What is done to the fleet. Each fault says whether it struck, and ends with the fleet on its way back to health.
import { setTimeout as sleep } from 'node:timers/promises';
import { command } from '../fleet/sentinel-group.ts';
import { waitFor } from './waits.ts';
import { SCALED } from './windows.ts';

const STEPS = ['claimed', 'checked', 'begun', 'calling', 'in the call', 'answered', 'settled'];
/** Unnoticed; long enough to lose its claims; and long enough for their resend. */
const FREEZES_MS = [300, SCALED.hostGoneMs + 600, SCALED.hostGoneMs + SCALED.silenceMs + 1500];

export function gatewayFaults({ gateways, history }, random) {
  const busy = new Set();
  const onOne = (strike) => async () => {
    const free = () => gateways.filter((gateway) => gateway.url && !busy.has(gateway));
    await waitFor('a gateway to be up', () => free().length > 0);
    const gateway = random.pick(free());
    if (!gateway) return false;
    busy.add(gateway);
    return strike(gateway).finally(() => busy.delete(gateway));
  };
  const freeze = (step) => async (gateway) => {
    const calling = await gateway.trip(step, 'SIGSTOP');
    if (!calling) return false;
    // No read-back can see a call that is yet to be made, and a channel allows no second copy. So a call to one thaws
    // before its resend is due.
    const holdsChannel = history.drafts.some(({ id, inChannel }) => inChannel && calling.includes(id));
    const ms = random.pick(holdsChannel ? FREEZES_MS.slice(0, -1) : FREEZES_MS);
    history.freezes.push({ calling, thawedAt: await gateway.freezeFor(ms) });
    return true;
  };
  const kill = (step) => async (gateway) => {
    if (!(await gateway.trip(step, 'SIGKILL'))) return false;
    gateway.kill();
    await waitFor('a gateway to start again', () => gateway.url);
    return true;
  };
  return [
    ...STEPS.map((step) => [`freeze: ${step}`, onOne(freeze(step))]),
    ...['claimed', 'begun', 'answered'].map((step) => [`kill -9: ${step}`, onOne(kill(step))]),
    ...['claim', 'begin', 'settle'].map((script) => [
      `cut: reply to ${script}`,
      onOne((gateway) => gateway.trip(`reply to ${script}`)),
    ]),
  ];
}

export function storeFaults({ group }, random) {
  const faults = {
    async 'redis: kill -9'({ primary }) {
      await primary.restart();
    },
    async 'redis: freeze'({ primary }) {
      primary.freeze();
      await sleep(300 + random.below(1700));
      primary.thaw();
    },
    async 'redis: cut every connection'({ primary }) {
      await command(primary, 'CLIENT', 'KILL', 'TYPE', 'normal');
    },
    async 'redis: fail over to a replica that lags'(servers) {
      await group.cutReplica(servers);
      await sleep(200 + random.below(1500));
      await group.failOver(servers);
    },
  };
  return Object.entries(faults).map(([name, strike]) => [
    name,
    async () => {
      await strike(await group.healthy());
      await group.healthy();
      return true;
    },
  ]);
}

const MISHAPS = ['rate-limit', 'server-error', 'silence', 'reset', 'cut-body', 'delay'];

/**
 * One call in twenty-five goes wrong, and at first one in five, so that a small run meets every kind. Half of the posts
 * whose answer is spoilt are stored all the same.
 */
export function misbehave(standIn, random, count) {
  standIn.failWith(({ posting, method }) => {
    if (!random.chance(standIn.posts.length < 100 ? 0.2 : 0.04)) return undefined;
    const kind = random.pick(MISHAPS);
    // A long poll waits 30 seconds for its answer, and that wait is not scaled.
    if (kind === 'silence' && method === 'getUpdates') return undefined;
    if (posting) count(`platform: ${kind}`);
    if (kind === 'rate-limit') return { kind, retryAfterMs: 200 };
    return { kind, stored: random.chance(0.5), ms: random.below(500) };
  });
}

export function platformFaults({ standIns }, random) {
  return Object.values(standIns).map((standIn) => [
    'platform: down',
    async () => {
      await standIn.stopListening();
      await sleep(100 + random.below(500));
      await standIn.resumeListening();
      return true;
    },
  ]);
}

const MISSES = 30;

/** Strikes with every fault in a seeded order, round after round. `covered` says that each has struck once. */
export function injectFaults(faults, random, { atOnce = 1, restMs }, { calm, count, rest }) {
  const unstruck = new Set(faults);
  const queue = [];
  const misses = new Map();
  async function strikeOn() {
    while (faults.length > 0 && !calm.aborted) {
      if (queue.length === 0) queue.push(...random.shuffled(faults));
      const fault = queue.shift();
      const [name, strike] = fault;
      if (await strike()) {
        count(name);
        unstruck.delete(fault);
      } else queue.push(fault);
      if (unstruck.has(fault)) misses.set(fault, (misses.get(fault) ?? 0) + 1);
      if (misses.get(fault) === MISSES)
        throw new Error(`The fault "${name}" never struck. Does tripwire.ts still match the ledger?`);
      await rest(restMs(unstruck.size === 0));
    }
  }
  return { covered: () => unstruck.size === 0, ended: Promise.all(Array.from({ length: atOnce }, strikeOn)) };
}

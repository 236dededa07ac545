// One run: start a fleet, use it while everything goes wrong, let it recover, and hand the records to the checker.
import { setMaxListeners } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { addSocketMode } from '../../infra/stand-ins/slack-socket.ts';
import { whatsAppWebhook } from '../../infra/stand-ins/whatsapp.ts';
import { apiFor } from '../../queues/api.ts';
import { openOutbox } from '../../surfaces/gateway/open-outbox.ts';
import { startSentinelGroup } from '../fleet/sentinel-group.ts';
import { buildGateway, runFolder } from './build.ts';
import { check } from './check.ts';
import { unannounced } from './checks/told.ts';
import { clientOf } from './clients.ts';
import { liveOneDraft } from './drafts.ts';
import { gatewayFaults, injectFaults, misbehave, platformFaults, storeFaults } from './faults.ts';
import { planOf } from './focus.ts';
import { GATEWAYS, superviseGateway, writeStateDir } from './gateways.ts';
import { openInbox } from './inbox.ts';
import { flushNotices, liftPauses, pauseFaults } from './pauses.ts';
import { APP_SECRET, startPlatforms } from './platforms.ts';
import { randomFor } from './random.ts';
import { startReviewersModel } from './reviews.ts';
import { attend } from './steward.ts';
import { liveOneToolCall, UNLOCKED_TOOL } from './tool-calls.ts';
import { drain, waitFor } from './waits.ts';
import { awaitEvents, failSomeCalls, startEndpoint } from './webhooks.ts';

const CLIENTS = 128;
const DRAFTS_PER_SECOND_OF_REST = 20;
const DRAFTS_PER_REPORT = 1000;

async function createKeys(outbox) {
  const { createKey } = apiFor(outbox, { name: 'ops', role: 'admin' });
  let made = 0;
  const keyFor = async (role) => (await waitFor('a key', () => createKey({ name: `${role}-${made++}`, role }))).key;
  const keys = { agent: await keyFor('host'), person: await keyFor('admin') };
  return keys;
}

async function startFleet(guard, random, cleanUps) {
  const folder = runFolder();
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  const entry = await buildGateway(folder, guard);
  const group = await startSentinelGroup(waitFor);
  cleanUps.push(group.stop);
  const { standIns, bots } = await startPlatforms(2);
  cleanUps.push(...Object.values(standIns).map((standIn) => standIn.close));
  const slackPeople = addSocketMode(standIns.slack);
  const inbox = openInbox(standIns);
  const model = await startReviewersModel(random('model'));
  const endpoint = await startEndpoint();
  cleanUps.push(model.close, endpoint.close);

  const envs = Array.from({ length: GATEWAYS }, (_, host) => {
    const stateDir = join(folder, `host-${host}`);
    writeStateDir(stateDir, { bots, model, endpoint }, host);
    return { ETHOS_STATE_DIR: stateDir, ...group.env };
  });
  const history = {
    drafts: [],
    groupDecisions: [],
    toolCalls: [],
    replies: model.replies,
    freezes: [],
    pauses: [],
    crashes: [],
  };
  const gateways = envs.map((env) => superviseGateway(entry, env, (crash) => history.crashes.push(crash)));
  cleanUps.push(...gateways.map((gateway) => gateway.close));
  const outbox = await waitFor('the store', () => openOutbox(envs[0]));
  cleanUps.push(() => outbox.close());
  const keys = await createKeys(outbox);
  await waitFor('the gateways', () => history.crashes.length > 0 || gateways.every((gateway) => gateway.url));
  if (history.crashes.length > 0) throw new Error(history.crashes[0]);
  const [agent, person] = ['agent', 'person'].map((who) => clientOf(gateways, keys[who], random(who)));
  await person.ask('setGate', { personality: 'clerk', tool: UNLOCKED_TOOL, gated: false });
  let numbered = 0;
  const nextNumber = () => numbered++;
  return {
    plan: planOf(guard?.focus),
    store: outbox.store,
    nextNumber,
    endpoint,
    group,
    standIns,
    slackPeople,
    inbox,
    bots,
    gateways,
    history,
    agent,
    person,
  };
}

/** Some of WhatsApp's posts are followed by their status, which races the reply to the call. */
function sendStatuses({ standIns, bots, gateways }, random) {
  standIns.whatsapp.onPost((post) => {
    const { url } = random.pick(gateways);
    if (!url || !random.chance(0.3)) return;
    const { body, signature } = whatsAppWebhook(post, APP_SECRET);
    const headers = { 'content-type': 'application/json', 'x-hub-signature-256': signature };
    const { id } = bots.find((bot) => bot.token === post.token);
    fetch(`${url}/webhooks/whatsapp/${id}`, { method: 'POST', headers, body })
      .then((reply) => {
        if (reply.ok) post.request.statusTakenAt = Date.now();
        return reply.text();
      })
      .catch(() => {});
  });
}

/** Keeps each post as it arrived. The function returned gives the logs, with what each post reads now unless it is gone. */
function keepPosts(standIns) {
  const logs = Object.entries(standIns).map(([platform, standIn]) => {
    const arrived = new Map();
    standIn.onPost((post) => arrived.set(post, { ...post }));
    return () => {
      for (const post of standIn.posts) arrived.get(post).textNow = post.text;
      return [platform, { requests: standIn.requests, posts: [...arrived.values()] }];
    };
  });
  return () => Object.fromEntries(logs.map((log) => log()));
}

/** Lasts until there have been enough drafts and every fault has struck. */
async function storm(fleet, { drafts, onProgress }, random, count) {
  const { plan } = fleet;
  const calming = new AbortController();
  const calm = calming.signal;
  setMaxListeners(0, calm);
  if (plan.hasFault('platform calls'))
    for (const [platform, standIn] of Object.entries(fleet.standIns)) misbehave(standIn, random(platform), count);
  if (plan.hasFault('webhook calls')) failSomeCalls(fleet.endpoint, random('endpoint'));
  sendStatuses(fleet, random('statuses'));
  let next = 0;
  /** A rest between faults also lasts for some drafts, so that a slow fleet gets no more faults for each draft. */
  async function rest(ms) {
    const enough = next + (ms / 1000) * DRAFTS_PER_SECOND_OF_REST;
    await sleep(ms, undefined, { signal: calm }).catch(() => {});
    await waitFor('more drafts', () => calm.aborted || next >= enough);
  }
  const track = (faultsOf, pace) => {
    const faults = faultsOf(fleet, random(faultsOf.name)).filter(([name]) => plan.hasFault(name));
    return injectFaults(faults, random(`order of ${faultsOf.name}`), pace, { calm, count, rest });
  };
  const tracks = [
    track(gatewayFaults, { atOnce: 2, restMs: (covered) => (covered ? 2500 : 100) }),
    track(storeFaults, { restMs: (covered) => (covered ? 9000 : 2000) }),
    track(platformFaults, { restMs: (covered) => (covered ? 5000 : 2000) }),
    track(pauseFaults, { restMs: (covered) => (covered ? 3000 : 1000) }),
  ];

  async function client(_, index) {
    const restMs = (CLIENTS * plan.shortestMs) / drafts;
    await sleep((index / CLIENTS) * restMs);
    while (!calm.aborted) {
      const rested = sleep(restMs, undefined, { signal: calm }).catch(() => {});
      const number = next++;
      if (next % DRAFTS_PER_REPORT === 0) onProgress?.(next);
      if (next >= drafts && tracks.every(({ covered }) => covered())) calming.abort();
      await liveOneDraft(fleet, random(`draft ${number}`));
      const choices = random(`tool call ${number}`);
      if (choices.chance(plan.shareOf('tool calls', 1 / 12))) await liveOneToolCall(fleet, choices);
      await rested;
    }
  }
  async function steward(choices) {
    for (; !calm.aborted; await sleep(700)) await attend(fleet, choices);
  }
  const clients = Array.from({ length: CLIENTS }, client);
  await Promise.all([...clients, steward(random('steward')), ...tracks.map(({ ended }) => ended)]).finally(() =>
    calming.abort(),
  );
  for (const standIn of Object.values(fleet.standIns)) standIn.failWith();
  fleet.endpoint.answerWith(() => 204);
}

/** The items that the outbox still owes a review, a post, a card or a notice. */
async function unfinished({ person, history, inbox }) {
  const drafts = new Map(history.drafts.map((draft) => [draft.id, draft]));
  const items = await person.all('list', 'items', { state: 'awaiting_review,awaiting_approval,approved,sending' });
  const waiting = items
    .filter(({ id, state }) => state === 'awaiting_approval' && drafts.has(id))
    .map((item) => ({ ...drafts.get(item.id), item }));
  // An approved tool call waits for its agent, not for the outbox.
  const inHand = items.filter(({ tool, state }) => (tool ? state === 'sending' : state !== 'awaiting_approval'));
  return [...inHand, ...unannounced(waiting, inbox).map(({ item }) => item)];
}

/** Returns the items that never finished. */
function recover(fleet, random) {
  return drain(async () => {
    await liftPauses(fleet);
    await flushNotices(fleet);
    return [...(await unfinished(fleet)), ...(await attend(fleet, random))];
  });
}

export async function runChaos({ seed, drafts, guard, onProgress }) {
  const random = (name) => randomFor(seed, name);
  const faults = [];
  const count = (name) => faults.push({ name, endedAt: Date.now() });
  const cleanUps = [];
  // Closing a gateway and removing the folder are synchronous, so they also work on the way out.
  const cleanUp = () =>
    Promise.all(
      cleanUps
        .splice(0)
        .reverse()
        .map((step) => step()),
    );
  process.once('exit', cleanUp);
  try {
    const fleet = await startFleet(guard, random, cleanUps);
    const platformLogs = keepPosts(fleet.standIns);
    await storm(fleet, { drafts, onProgress }, random, count);
    const stuck = await recover(fleet, random('recovery'));
    const events = await awaitEvents(fleet);
    const items = await fleet.person.all('list', 'items', { state: 'all', text: true });
    const rows = (await fleet.person.all('audit', 'rows', {})).reverse();
    return check({
      ...fleet.history,
      faults,
      standIns: platformLogs(),
      inbox: fleet.inbox,
      stuck,
      events,
      items,
      rows,
    });
  } finally {
    process.off('exit', cleanUp);
    await cleanUp();
  }
}

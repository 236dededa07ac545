// Each feature at ten times its usual size. Work that grows with the job costs ten times as much or less, and the target
// leaves a little over that for noise.
import { setTimeout as sleep } from 'node:timers/promises';
import { startWebhookEndpoint } from '../infra/stand-ins/webhook-endpoint.ts';
import { DAY } from '../shared/limits.ts';
import { pdf } from '../test/support/sample-files.ts';
import { type Interfaces, QUEUED, withInterfaces } from './interfaces.ts';
import { inParallel, inTurn, median, post, prose, type Row, type Section, timed } from './measure.ts';
import { requireTwoVoters } from './people.ts';

const AT_MOST = 12;
const SECRET = `whsec_${Buffer.alloc(32, 1).toString('base64')}`;

type Work = () => Promise<unknown>;
/** Sets a job up at 1 or 10 times its usual size, and gives the part that is measured. */
type Job = (times: number) => Work | Promise<Work>;

const listOf = <Value>(length: number, make: (index: number) => Value) =>
  Array.from({ length }, (_, index) => make(index));

const section = () =>
  `## ${prose(30)}\n\n${prose(150)} **Upgrade** to \`v2\`, _today_.\n\n- [Changes](https://example.com/changes)\n- ${prose(40)}\n\n| Plan | Seats |\n|---|---|\n| Team | 20 |\n`;
const markdown = (times: number) => listOf(8 * times, section).join('\n');

function jobsOn(rig: Interfaces, endpoint: { accepted: { data: { item: { id: string } } }[] }): Record<string, Job> {
  const { client } = rig;
  let serial = 0;
  let voters: ReturnType<typeof requireTwoVoters> | undefined;
  const drafts = (count: number) => inParallel(count, 16, (chat) => rig.propose(post(chat)));
  const decide = (ids: string[], decision: string) =>
    rig.approver('/approvals/decide', { items: ids.map((id) => ({ id })), decision });
  async function send(...ids: string[]): Promise<void> {
    await decide(ids, 'approve');
    for (const id of ids) {
      const { item, message } = await client.waitFor(id, { seconds: 30 });
      if (item.state !== 'sent') throw new Error(message);
    }
  }
  async function sent(draft: object): Promise<string> {
    const id = await rig.propose(draft);
    await send(id);
    return id;
  }
  const amend = async (id: string, change: object) => send((await client.amend({ id, ...change })).item.id);
  const inMarkdown = (times: number) => ({ ...post(), body: markdown(times), format: 'markdown' as const });
  const chats = (count: number) => listOf(count, (chat) => `telegram:${1000 + chat}`);

  return {
    'Markdown of 30 KB, over HTTP until sent': (times) => () => sent(inMarkdown(times)),
    'Markdown of 30 KB, through MCP': (times) => () => rig.mcpOnStdio('send_message', inMarkdown(times), QUEUED),
    'Markdown of 30 KB, by `ethos send`': (times) => () =>
      rig.agentCli('send', '--format', 'markdown', 'telegram:1000', markdown(times)),
    'A file of 5 MB, through the client until sent': (times) => async () => {
      const { file } = await client.upload({ name: 'report.pdf', content: pdf(500_000 * times, ++serial) });
      await sent({ ...post(), attachments: [{ id: file.id }] });
    },
    'Ten files, through MCP over HTTP': (times) => () => {
      const attachments = listOf(times, () => ({
        name: 'report.pdf',
        base64: pdf(50_000, ++serial).toString('base64'),
      }));
      return rig.mcpOverHttp('send_message', { ...post(), attachments }, QUEUED);
    },
    'A thread of 30 replies': (times) => async () => {
      let inReplyTo: string | undefined;
      for (let count = 0; count < 3 * times; count++) inReplyTo = await sent({ ...post(), inReplyTo });
    },
    'A group of 20, until sent': (times) => async () => {
      const { items = [] } = await client.propose({ to: chats(2 * times), body: markdown(1), format: 'markdown' });
      await send(...items.map(({ id }) => id));
    },
    'Scheduling 50 posts': (times) => () =>
      inParallel(5 * times, 1, (nth) => rig.lifeCycle({ ...post(), sendAt: Date.now() + DAY + nth })),
    '100 edits, each read as the pane does': async (times) => {
      const id = await rig.propose(post());
      return () =>
        inParallel(10 * times, 1, async (nth) => {
          await rig.approver(`/approvals/${id}/edit`, { revision: nth + 1, body: prose(280) });
          await rig.approver(`/approvals/${id}/history?from=${nth + 1}&rows=false`);
        });
    },
    '20 corrections of one post': async (times) => {
      const id = await sent(post());
      return () => inParallel(2 * times, 1, () => amend(id, { body: prose(280) }));
    },
    'Correcting and unsending a post of 40 KB': async (times) => {
      const id = await sent(post(0, 4000 * times));
      return () => amend(id, { body: prose(3900 * times) }).then(() => amend(id, { delete: true }));
    },
    'A search with 200 results': async (times) => {
      const word = `topic${++serial}x`;
      await inParallel(20 * times, 16, (chat) => rig.propose({ ...post(chat), body: `${prose(270)} ${word}` }));
      return () => rig.approver(`/approvals?q=${word}&text=true&limit=${20 * times - 1}`);
    },
    'Approving 100 at once, until sent': async (times) => {
      const ids = await drafts(10 * times);
      return () => send(...ids);
    },
    'Rejecting 100 by `ethos outbox reject`': async (times) => {
      const ids = await drafts(10 * times);
      return () => rig.approverCli('outbox', 'reject', ...ids);
    },
    '100 outcomes, to a webhook': async (times) => {
      const ids = await drafts(10 * times);
      return async () => {
        await decide(ids, 'reject');
        const left = new Set(ids);
        for (; left.size > 0; await sleep(1))
          for (const { data } of endpoint.accepted.splice(0)) left.delete(data.item.id);
      };
    },
    'Reading 200 outcomes': (times) => () => client.events({ limit: 20 * times }),
    'A rule on 200 KB of arguments': async (times) => {
      const tool = `pay${++serial}`;
      await rig.operator.addRule({
        personality: 'writer',
        tool,
        effect: 'allow',
        when: 'args.rows.all(r, r.cents < 5000)',
      });
      const rows = listOf(400 * times, (nth) => ({ to: `account-${nth}`, cents: nth, memo: 'invoice' }));
      return () => client.gate(tool, (_args: object) => undefined, { waitSeconds: 0 })({ rows });
    },
    'A webhook payload of 100 blocks': (times) => () => {
      const text = () => `*Alert* ${prose(150)} <https://example.com/graph|Graph> \`cpu\` :fire:`;
      return rig.intake({
        blocks: listOf(10 * times, () => ({ type: 'section', text: { type: 'mrkdwn', text: text() } })),
      });
    },
    'A mail of 200 HTML rows and a 2 MB file': (times) => () =>
      rig.mail({
        html: `<table>${listOf(20 * times, () => `<tr><td>${prose(100)}</td><td><b>3</b></td></tr>`).join('')}</table>`,
        attachments: [{ filename: 'report.pdf', content: pdf(200_000 * times, ++serial) }],
      }),
    // Last, since it changes the policy.
    'Two votes on each of 100 drafts': async (times) => {
      voters ??= requireTwoVoters(rig);
      const people = await voters;
      const items = (await drafts(10 * times)).map((id) => ({ id }));
      return async () => {
        for (const person of people) await person('/approvals/decide', { items, decision: 'approve' });
        for (const { id } of items) await client.waitFor(id);
      };
    },
  };
}

async function bytesFromRedis({ outbox }: Interfaces): Promise<number> {
  return Number(/total_net_output_bytes:(\d+)/.exec(await outbox.store.read((redis) => redis.info('stats')))?.[1]);
}

async function costOf(rig: Interfaces, job: Job, times: number) {
  const work = await job(times);
  // The webhooks of the set-up go out meanwhile.
  await sleep(30);
  const [first, before] = [await bytesFromRedis(rig), await bytesFromRedis(rig)];
  const ms = await timed(work);
  // Each answer to INFO is counted by the next.
  return { ms, bytes: (await bytesFromRedis(rig)) - before - (before - first) };
}

export const features: Section = async () => {
  const endpoint = await startWebhookEndpoint(SECRET);
  const settings = { 'webhooks.0.url': endpoint.url, 'webhooks.0.secret': SECRET };
  return withInterfaces(settings, async (rig) => {
    const [times, bytes]: [Row[], Row[]] = [[], []];
    for (const [name, job] of Object.entries(jobsOn(rig, endpoint))) {
      const { usual, large } = await inTurn(3, { usual: () => costOf(rig, job, 1), large: () => costOf(rig, job, 10) });
      const rowOf = (cost: 'ms' | 'bytes', measure: string, unit: string): Row => ({
        measure,
        ours: median(large.map((sample) => sample[cost])),
        baseline: median(usual.map((sample) => sample[cost])),
        unit,
        atMost: AT_MOST,
      });
      times.push(rowOf('ms', `${name}, against a tenth of that`, 'ms'));
      bytes.push(rowOf('bytes', `Bytes read from Redis, where they grow most: ${name}`, 'B'));
    }
    bytes.sort((a, b) => b.ours / b.baseline - a.ours / a.baseline);
    return [...times, ...bytes.slice(0, 3)];
  }).finally(endpoint.close);
};

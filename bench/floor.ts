// The floor, as a process of its own: one HTTP route adds a bare BullMQ job, and the job makes the platform call.
import { Queue, Worker } from 'bullmq';
import { fastify } from 'fastify';
import { Redis } from 'ioredis';
import { isHeld } from '../shared/config/config.ts';
import { loadConfig } from '../shared/config/load-config.ts';
import { stateDirOf } from '../shared/config/state-dir.ts';
import { openAdapter } from '../workers/platforms/open-adapter.ts';
import { telegramClient } from '../workers/platforms/telegram/client.ts';

interface BareJob {
  platform: string;
  target: string;
  body: string;
}

const senders = new Map<string, (job: BareJob, id: number) => Promise<unknown>>();
senders.set('webhook', ({ target, body }) => fetch(target, { method: 'POST', body }));
for (const bot of [...loadConfig(stateDirOf(process.env), process.env).bots.values()].filter(isHeld)) {
  if (bot.platform === 'telegram') {
    const { api } = telegramClient(bot.credentials);
    senders.set(bot.platform, ({ target, body }) =>
      api.sendMessage(target, body, { link_preview_options: { is_disabled: true } }),
    );
  } else {
    const adapter = await openAdapter(bot);
    senders.set(bot.platform, ({ target, body }, id) => {
      const post = {
        itemId: `obx_${id.toString(16).padStart(16, '0')}`,
        revision: 1,
        part: 1,
        chatId: target,
        text: body,
      };
      return adapter.sendNotice(post, new AbortController().signal);
    });
  }
}

const connection = new Redis(process.env.REDIS_URL as string, { maxRetriesPerRequest: null });
const queue = new Queue<BareJob>('floor', { connection, defaultJobOptions: { removeOnComplete: true } });
// The outbox has one call in flight for each chat, and the benchmark uses 256 chats.
new Worker<BareJob>('floor', async ({ data, id }) => void (await senders.get(data.platform)?.(data, Number(id))), {
  connection,
  concurrency: 256,
});

const app = fastify();
app.post<{ Body: BareJob }>('/jobs', async ({ body }) => ({ id: (await queue.add('post', body)).id }));
app.post('/pause', async () => queue.pause().then(() => ({})));
app.post('/resume', async () => queue.resume().then(() => ({})));
console.log(`listening on ${await app.listen({ host: '127.0.0.1', port: 0 })}`);

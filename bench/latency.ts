import { setTimeout as sleep } from 'node:timers/promises';
import { startDiscord } from '../infra/stand-ins/discord.ts';
import { startSlack } from '../infra/stand-ins/slack.ts';
import { startSmtp } from '../infra/stand-ins/smtp.ts';
import { startTelegram } from '../infra/stand-ins/telegram.ts';
import { startWhatsApp } from '../infra/stand-ins/whatsapp.ts';
import { inTurn, median, percentile, prose, type Row, type Section, timed } from './measure.ts';
import { botSettings, telegramBot, withRig } from './rig.ts';

const IDLE_MS = 5;

/** From the start of `act` until the platform has the post, with everything idle beforehand. */
export async function untilPosted(platform: { nextPost(): Promise<unknown> }, act: () => unknown): Promise<number> {
  await sleep(IDLE_MS);
  const posted = platform.nextPost();
  let acted: unknown;
  const ms = await timed(() => {
    acted = act();
    return Promise.race([posted, Promise.resolve(acted).then(() => posted)]);
  });
  await acted;
  await sleep(IDLE_MS);
  return ms;
}

export const latency: Section = async () => {
  const options = { rateLimits: false };
  const platforms = {
    telegram: { standIn: await startTelegram(options), target: '1000', rounds: 1000 },
    slack: { standIn: await startSlack(options), target: 'C0123ABC', rounds: 150 },
    discord: { standIn: await startDiscord(options), target: '1234567890123456789', rounds: 150 },
    whatsapp: { standIn: await startWhatsApp(options), target: '15551234567', rounds: 150 },
    email: { standIn: await startSmtp(options), target: 'reader@example.com', rounds: 50 },
  };
  const settings = {
    ...telegramBot(platforms.telegram.standIn.url),
    ...botSettings('slack.apps.0', { botToken: 'xoxb-bench', apiUrl: platforms.slack.standIn.url }),
    ...botSettings('discord.bots.0', { token: 'bench', apiUrl: platforms.discord.standIn.url }),
    ...botSettings('whatsapp.0', {
      token: 'bench',
      phoneNumberId: '1055',
      appSecret: 'bench',
      apiUrl: platforms.whatsapp.standIn.url,
    }),
    ...botSettings('email.accounts.0', { url: platforms.email.standIn.url, from: 'bot@example.com' }),
  };

  const rows: Row[] = [];
  await withRig(settings, async (rig) => {
    const { addJob } = await rig.startFloor();
    for (const [platform, { standIn, target, rounds }] of Object.entries(platforms)) {
      const draft = () => ({ platform, target, body: prose(280) });
      const { ours, floor } = await inTurn(rounds, {
        async ours() {
          const id = await rig.propose(draft());
          return untilPosted(standIn, () => rig.approve(id));
        },
        floor: () => untilPosted(standIn, () => addJob(draft())),
      });
      const measure = `Approve to platform call, ${platform}`;
      rows.push({
        measure: `${measure}, median`,
        ours: median(ours),
        baseline: median(floor),
        unit: 'ms',
        atMost: 1.3,
      });
      if (platform !== 'telegram') continue;
      rows.push({
        measure: `${measure}, p99`,
        ours: percentile(ours, 0.99),
        baseline: percentile(floor, 0.99),
        unit: 'ms',
        atMost: 1.5,
      });
    }
  });
  await Promise.all(Object.values(platforms).map(({ standIn }) => standIn.close()));
  return rows;
};

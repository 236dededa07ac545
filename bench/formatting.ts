import { startTelegram } from '../infra/stand-ins/telegram.ts';
import { untilPosted } from './latency.ts';
import { inTurn, median, prose, type Section } from './measure.ts';
import { telegramBot, withRig } from './rig.ts';

const ROUNDS = 500;

const announcement = () =>
  `## Release notes\n\n${prose(120)} **Upgrade today.**\n\n- ${prose(40)}\n- [All changes](https://example.com/changes)`;

/** The same announcement as Markdown and as plain text. */
export const formatting: Section = async () => {
  const telegram = await startTelegram({ rateLimits: false });
  const times = await withRig(telegramBot(telegram.url), (rig) => {
    const post = (format: 'markdown' | 'text') => () => {
      const draft = { platform: 'telegram', target: '1000', body: announcement(), format };
      return untilPosted(telegram, () => rig.lifeCycle(draft));
    };
    return inTurn(ROUNDS, { formatted: post('markdown'), plain: post('text') });
  });
  await telegram.close();
  const measure = 'Propose to platform call, Markdown against plain text, median';
  return [{ measure, ours: median(times.formatted), baseline: median(times.plain), unit: 'ms', atMost: 1.2 }];
};

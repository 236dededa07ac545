import { startTelegram } from '../infra/stand-ins/telegram.ts';
import { untilPosted } from './latency.ts';
import { inTurn, median, prose, type Row, type Section } from './measure.ts';
import { telegramBot, withRig } from './rig.ts';

const ROUNDS = 500;

const announcement = () =>
  `## Release notes\n\n${prose(120)} **Upgrade today.**\n\n- ${prose(40)}\n- [All changes](https://example.com/changes)`;

const OTHER_POSTS = [
  () => `**Resolved:** ${prose(200)}\n\n> ${prose(80)}\n\nStatus: https://status.example.com/incidents/42`,
  () => `To upgrade:\n\n1. Stop the \`worker\`.\n2. ${prose(60)}\n3. Run:\n\n\`\`\`sh\nnpm install\n\`\`\``,
  () => `### This week\n\n| Plan | Users |\n|---|--:|\n| Free | 1,204 |\n| Team | 87 |\n\n_${prose(90)}_`,
  () => `Thanks for asking! ${prose(400)} See [the guide](https://example.com/guide), ~~not the wiki~~.`,
  () => `# Digest\n\n${[1, 2, 3, 4, 5].map((day) => `- **Day ${day}:** ${prose(120)}`).join('\n')}`,
];

/** The same posts as Markdown and as plain text. */
export const formatting: Section = async () => {
  const telegram = await startTelegram({ rateLimits: false });
  const rows = await withRig(telegramBot(telegram.url), async (rig) => {
    async function compare(measure: string, bodies: (() => string)[]): Promise<Row> {
      const post = (format: 'markdown' | 'text') => {
        let sent = 0;
        return () => {
          const draft = { platform: 'telegram', target: '1000', body: bodies[sent++ % bodies.length]?.(), format };
          return untilPosted(telegram, () => rig.lifeCycle(draft));
        };
      };
      const times = await inTurn(ROUNDS, { formatted: post('markdown'), plain: post('text') });
      return { measure, ours: median(times.formatted), baseline: median(times.plain), unit: 'ms', atMost: 1.2 };
    }
    return [
      await compare('Propose to platform call, Markdown against plain text, median', [announcement]),
      await compare('The same for five other posts, with quotes, code, tables and lists', OTHER_POSTS),
    ];
  });
  await telegram.close();
  return rows;
};

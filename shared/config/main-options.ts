import { isCardPlatform } from '../approvers.ts';
import { FACTS } from '../platforms/facts.ts';
import { isPlatform, PLATFORMS, type Platform } from '../platforms/platform.ts';
import type { Bot, ChannelFilter, Config, Contact } from './config.ts';
import { type Findings, fail, located } from './findings.ts';
import type { KeyLine } from './key-lines.ts';
import type { Settings } from './settings.ts';
import { checkedUrl, choiceOf, countOf, idOf, listOf, present, switchOf, wordOf } from './values.ts';

type Options = Pick<Config, 'channelFilter' | 'delivery' | 'limits' | 'notify' | 'webUrl'>;

export function readOptions(main: Settings, bots: Config['bots'], findings: Findings): Options {
  // A bot that failed to load has its own problem, and would only be reported again as an unknown cardBot.
  const botsLoaded = findings.problems.length === 0;
  const read = <T>(key: string, as: (line: KeyLine) => T) => findings.orProblem(() => main.read(key, as));

  const channelFilter: Options['channelFilter'] = {};
  for (const platform of PLATFORMS) {
    const section = `channel_filter.${platform}`;
    const filter = present<ChannelFilter>({
      ownerUserId: read(`${section}.ownerUserId`, (line) =>
        ownerOf(line, peopleIn(line, platform, findings), findings),
      ),
      approverUserIds: read(`${section}.approverUserIds`, (line) => peopleIn(line, platform, findings)) ?? [],
      cardBot: read(`${section}.cardBot`, botsLoaded ? (line) => cardBotOf(line, bots) : idOf),
    });
    if (filter.ownerUserId || filter.cardBot || filter.approverUserIds.length > 0) channelFilter[platform] = filter;
  }
  return present<Options>({
    channelFilter,
    delivery: {
      pacing: read('delivery.pacing', switchOf) ?? true,
      unconfirmed: read('delivery.unconfirmed', (line) => choiceOf(line, ['redeliver', 'hold'])) ?? 'redeliver',
    },
    limits: {
      pendingPerPersonality: read('limits.pendingPerPersonality', countOf) ?? 1000,
      trustedSendsPerHour: read('limits.trustedSendsPerHour', countOf) ?? 20,
      reviewsPerHour: read('limits.reviewsPerHour', countOf) ?? 200,
    },
    notify: present({
      owner: read('notify.owner', contactsOf) ?? [],
      escalateTo: read('notify.escalateTo', contactsOf) ?? [],
      ownerName: main.word('notify.ownerName'),
    }),
    webUrl: read('web.url', paneUrlOf),
  });
}

/** The pane is served from the root, and this address goes into every card and notice. */
function paneUrlOf(line: KeyLine): string {
  const { href, origin } = new URL(checkedUrl(line, wordOf(line) ?? ''));
  if (href === `${origin}/`) return origin;
  return fail(line, `${line.key} takes no path, query, fragment or password. Did you mean "${origin}"?`);
}

/** A group's id here would exempt that chat from the gate, or show it every draft, so it is left out. */
function peopleIn(line: KeyLine, platform: Platform, findings: Findings): string[] {
  const { label, personId } = FACTS[platform];
  return listOf(line).filter((id) => {
    if (!personId || personId.shape.test(id)) return true;
    const cause = `${line.key} holds an id that is not a person's, which is ignored.`;
    findings.warnings.add(located(line, `${cause} On ${label}, a person's id ${personId.rule}.`));
    return false;
  });
}

function ownerOf(line: KeyLine, [only, ...more]: string[], findings: Findings): string | undefined {
  if (more.length === 0) return only;
  findings.warnings.add(
    located(line, `${line.key} takes one id, so this matches nobody. List others in approverUserIds.`),
  );
  return wordOf(line);
}

function cardBotOf(line: KeyLine, bots: Config['bots']): string {
  const carriesCards = (bot: Bot) => isCardPlatform(bot.platform);
  const keys = [...bots.values()].filter(carriesCards).map((bot) => bot.key);
  const key = idOf(line);
  if (keys.includes(key)) return key;
  const fix = keys.length > 0 ? `Did you mean "${keys.slice(0, 5).join('" or "')}"?` : 'Add one first.';
  return fail(line, `${line.key} is not the id of a Telegram or Slack bot in this file. ${fix}`);
}

function contactsOf(line: KeyLine): Contact[] {
  return listOf(line).map((item) => {
    const [, name = '', target = ''] = /^(\w+):(.+)$/.exec(item) ?? [];
    const platform = name.toLowerCase();
    if (isPlatform(platform)) return { platform, target };
    const form = `<platform>:<target>, such as telegram:123456789. The platforms are ${PLATFORMS.join(', ')}`;
    return fail(line, `each item of ${line.key} must be ${form}.`);
  });
}

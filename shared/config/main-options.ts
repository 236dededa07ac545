// The settings of config.yaml besides its bots and its model, and the checks that need more than one value.
import { isCardPlatform } from '../approvers.ts';
import { FACTS } from '../platforms/facts.ts';
import { PLATFORMS, type Platform } from '../platforms/platform.ts';
import type { Config } from './config.ts';
import { type Findings, fail, located } from './findings.ts';
import type { KeyLine } from './key-lines.ts';
import { parseSettings } from './parse-settings.ts';
import { configSchema } from './schema.ts';
import type { Settings } from './settings.ts';
import { listOf, wordOf } from './values.ts';

export function readOptions(main: Settings, bots: Config['bots'], findings: Findings) {
  // A bot that failed to load has its own problem, and would only be reported again as an unknown cardBot.
  const botsLoaded = findings.problems.length === 0;
  const guard = (read: () => unknown) => findings.orProblem(read);
  const { channel_filter: channelFilter, web, ...options } = parseSettings(configSchema().main, main, { guard });
  for (const platform of PLATFORMS) {
    const filter = channelFilter[platform];
    if (!filter) continue;
    const check = <T>(key: string, use: (line: KeyLine) => T) => main.read(`channel_filter.${platform}.${key}`, use);
    const people = (line: KeyLine) => peopleIn(line, platform, findings);
    filter.ownerUserId = check('ownerUserId', (line) => ownerOf(line, people(line), findings));
    filter.approverUserIds = check('approverUserIds', people) ?? [];
    if (botsLoaded && filter.cardBot) guard(() => check('cardBot', (line) => checkCardBot(line, bots)));
  }
  return { ...options, channelFilter, webUrl: web.url };
}

/** A group's id here would exempt that chat from the gate, or show it every draft, so it is left out. */
function peopleIn(line: KeyLine, platform: Platform, findings: Findings): string[] {
  const { label, personId } = FACTS[platform];
  return listOf(wordOf(line)).filter((id) => {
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

function checkCardBot(line: KeyLine, bots: Config['bots']): void {
  const keys = [...bots.values()].filter((bot) => isCardPlatform(bot.platform)).map((bot) => bot.key);
  if (keys.some((key) => key === wordOf(line))) return;
  const fix = keys.length > 0 ? `Did you mean "${keys.slice(0, 5).join('" or "')}"?` : 'Add one first.';
  fail(line, `${line.key} is not the id of a Telegram or Slack bot in this file. ${fix}`);
}

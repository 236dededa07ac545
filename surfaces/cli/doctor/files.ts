// What the state directory shows by itself, with no Redis and no network.
import { existsSync } from 'node:fs';
import type { Config } from '../../../shared/config/config.ts';
import { messageOf } from '../../../shared/errors.ts';
import { botsFor } from '../../../shared/gate/gate.ts';
import { FACTS } from '../../../shared/platforms/facts.ts';
import { isPlatform, PLATFORMS, type Platform } from '../../../shared/platforms/platform.ts';
import type { Roster } from '../../../shared/roster.ts';
import { messengersFor, recipientsOf } from '../../../workers/notifier/recipients.ts';
import { endpointOf } from '../../../workers/reviewer/endpoint.ts';
import { readOwnFile } from '../../../workers/reviewer/own-folder.ts';
import { type Finding, findingsIn } from './finding.ts';

export function checkConfig({ stateDir, problems, warnings = [], unusable }: Config): Finding[] {
  const { ok, error, warning } = findingsIn('config');
  if (!existsSync(stateDir)) return [error(`${stateDir} does not exist.`, 'Run `ethos init`, or set ETHOS_STATE_DIR.')];
  return [
    ...(problems.length === 0 ? [ok(`${stateDir} loads.`)] : []),
    ...problems.map(({ message, bot, personality = bot ? 'that bot' : 'anyone' }) =>
      error(message, `Correct that file. Until then, sends by ${personality} are refused or held here.`),
    ),
    ...warnings.map((message) => warning(message, 'Correct or remove that line.')),
    ...unusable.map(({ message }) => warning(message, 'Add that entry if anything should post there.')),
  ];
}

/** The entries of messaging.json that name a platform. The config's own warnings cover those that cannot be read. */
export function targetsOf({ allowlist }: Config): { personality: string; platform: Platform; chatId: string }[] {
  return [...allowlist].flatMap(([personality, entries]) =>
    entries.flatMap((entry) => {
      const [platform = '', ...chat] = entry.split(':');
      return isPlatform(platform) ? [{ personality, platform, chatId: chat.join(':') }] : [];
    }),
  );
}

export function checkTargets(config: Config): Finding[] {
  const { error, warning } = findingsIn('targets');
  const targets = targetsOf(config).flatMap(({ personality, platform, chatId }) => {
    const allowed = `${personality} may post to ${platform}:${chatId}`;
    const problem = chatId !== '*' && FACTS[platform].addressProblem({ chatId });
    if (problem) return [error(`${allowed}, which cannot be right.`, `Correct messaging.json: ${problem}`)];
    if (botsFor(config, personality, platform).length > 0) return [];
    const fix = `Bind one to ${personality} in config.yaml, or take the entry out of messaging.json.`;
    return [error(`${allowed}, and no ${platform} bot is bound to it.`, fix)];
  });
  const withBots = new Set([...config.bots.values()].flatMap((bot) => bot.speaksFor));
  const unserved = [...config.allowlist]
    .filter(([personality, entries]) => entries.includes('*') && !withBots.has(personality))
    .map(([personality]) => error(`${personality} may post anywhere, and has no bot.`, 'Bind one in config.yaml.'));
  const senders = [...withBots].flatMap((personality) => {
    if (!config.allowlist.get(personality)?.length) {
      const fix = `List its chats in messaging.json: {"${personality}": ["<platform>:<target>"]}`;
      return [warning(`${personality} has a bot and no allowed target, so every send is refused.`, fix)];
    }
    return PLATFORMS.flatMap((platform) => {
      const keys = botsFor(config, personality, platform).map((bot) => bot.key);
      const message = `Ambiguous sender: ${personality} has the ${platform} bots ${keys.join(', ')}.`;
      return keys.length > 1 ? [warning(message, 'Name one with "bot" in each send, or leave exactly one bound.')] : [];
    });
  });
  return [...targets, ...unserved, ...senders];
}

export function checkContacts(config: Config, roster?: Roster): Finding[] {
  const { error, warning, routine } = findingsIn('contacts');
  const recipients = recipientsOf(config, roster);
  const findings = recipients.flatMap((recipient) => {
    const { name, platform, target } = recipient;
    const problem = FACTS[platform].addressProblem({ chatId: target });
    if (problem) return [error(`The contact ${name} cannot be right.`, `Correct config.yaml: ${problem}`)];
    if (messengersFor(config, recipient).length > 0) return [];
    const fix = 'Add one to config.yaml, or name another contact.';
    return [warning(`No ${platform} bot is configured here to write to ${name}.`, fix)];
  });
  if (!recipients.some(({ isOwner }) => isOwner)) {
    const fix = 'Set channel_filter.<platform>.ownerUserId (`ethos pair <platform>` finds it), or notify.owner.';
    findings.push(warning('There is no owner, so nobody hears of a draft, a failure or an expiry.', fix));
  } else if (config.notify.escalateTo.length === 0) {
    findings.push(routine('There is no second contact for a draft that nobody answers.', 'Set notify.escalateTo.'));
  }
  return findings;
}

async function checkReviewer(config: Config, id: string): Promise<Finding> {
  const { ok, warning } = findingsIn('reviewers');
  const unavailable = (why: string, fix: string) =>
    warning(`The reviewer ${id} ${why}: its verdicts are UNAVAILABLE.`, fix);
  const folder = config.personalities.get(id)?.folder;
  if (!folder) {
    const isBroken = config.problems.some(({ personality }) => personality === id);
    if (isBroken) return unavailable('does not load', `Correct personalities/${id}/config.yaml.`);
    return unavailable('has no folder', `Run \`ethos personality duplicate brand-editor ${id}\`.`);
  }
  const soul = await readOwnFile(folder, 'SOUL.md').catch(() => '');
  if (!soul.trim()) return unavailable('has no prompt', `Write what it should check in personalities/${id}/SOUL.md.`);
  const model = config.modelFor(id);
  if (!model) return unavailable('has no model here', 'Set provider, model and apiKey in config.yaml.');
  try {
    return ok(`${id} is set to review with ${model.model} at ${new URL(endpointOf(model).url).host}.`);
  } catch (error) {
    return unavailable('has no usable provider', messageOf(error));
  }
}

export function checkReviewers(config: Config): Promise<Finding[]> {
  const gated = [...config.personalities.values()].filter(({ policy }) => policy.approval === 'on');
  const reviewers = new Set(gated.flatMap(({ policy }) => policy.reviewer ?? []));
  return Promise.all([...reviewers].map((id) => checkReviewer(config, id)));
}

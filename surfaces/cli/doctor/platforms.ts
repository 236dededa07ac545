// Asks the platforms about each bot that this host holds. No call here posts or changes anything.
import { approversOn } from '../../../shared/approvers.ts';
import { type Config, type HeldBot, isHeld } from '../../../shared/config/config.ts';
import { messageOf } from '../../../shared/errors.ts';
import { FACTS } from '../../../shared/platforms/facts.ts';
import type { CardBot } from '../../../workers/cards/messenger.ts';
import { carriesCards, isCardBot } from '../../../workers/cards/routing.ts';
import { withDeadline } from '../../../workers/deadline.ts';
import { messengersFor, recipientsOf } from '../../../workers/notifier/recipients.ts';
import type { Reach } from '../../../workers/platforms/adapter.ts';
import { openAdapter, openMessenger } from '../../../workers/platforms/open-adapter.ts';
import { targetsOf } from './files.ts';
import { type Finding, findingsIn } from './finding.ts';

interface Probe {
  bot: HeldBot;
  findings: Finding[];
  /** Empty when the bot could not sign in, or its platform cannot say. */
  reaches: Map<string, Reach>;
}

const ASK_AGAIN = 'Run `ethos doctor` again later, or send a post there and look.';

/** The approvers who get their cards from this bot. */
function approversOf(config: Config, bot: HeldBot): string[] {
  return isCardBot(bot) && carriesCards(config, bot) ? approversOn(config, bot.platform) : [];
}

async function checkTaps(bot: CardBot, signal: AbortSignal): Promise<Finding[]> {
  const { error, warning } = findingsIn('bots');
  const messenger = await openMessenger(bot);
  try {
    if (messenger.lacks) {
      const fix = 'Set that in config.yaml, as docs/reference/platforms.md describes, or decide in the pane.';
      return [warning(`${bot.key} has ${messenger.lacks}, so it cannot take taps on approval cards.`, fix)];
    }
    const found = await messenger.findListenObstacle?.(signal);
    return found ? [error(`${bot.key} has ${found.obstacle}.`, found.fix)] : [];
  } catch (cause) {
    const message = `Could not check that taps reach ${bot.key}: ${messageOf(cause)}`;
    return [warning(message, 'Run `ethos doctor` again later.')];
  } finally {
    messenger.close();
  }
}

function targetsServedBy(config: Config, bot: HeldBot): string[] {
  const served = targetsOf(config).filter(
    ({ personality, platform }) => platform === bot.platform && bot.speaksFor.includes(personality),
  );
  return [...new Set(served.map(({ chatId }) => chatId))];
}

async function probe(config: Config, bot: HeldBot, timeoutMs: number): Promise<Probe> {
  const { ok, error } = findingsIn('bots');
  const result: Probe = { bot, findings: [], reaches: new Map() };
  const contacts = recipientsOf(config).filter(({ platform }) => platform === bot.platform);
  const approvers = approversOf(config, bot);
  const chats = new Set([approvers, contacts.map(({ target }) => target), targetsServedBy(config, bot)].flat());
  const adapter = await openAdapter(bot);
  await withDeadline(timeoutMs, async (signal) => {
    try {
      const { handle, withoutLogin } = await adapter.identify(signal);
      const reached = withoutLogin
        ? `reaches its server, with no login. Only a send will show whether that takes mail from ${handle}`
        : `signs in to ${bot.platform} as ${handle}`;
      result.findings.push(ok(`${bot.key} ${reached}.`));
    } catch (cause) {
      const fix = 'Check its credentials and address in config.yaml, and that this host can reach the platform.';
      return void result.findings.push(error(`${bot.key} cannot sign in: ${messageOf(cause)}`, fix));
    }
    if (isCardBot(bot) && approvers.length > 0) result.findings.push(...(await checkTaps(bot, signal)));
    // One at a time, since a running gateway shares this bot's rate limits.
    for (const chatId of chats) {
      if (!adapter.reach || FACTS[bot.platform].addressProblem({ chatId })) continue;
      const late = { kind: 'unchecked', cause: 'time ran out' } as const;
      result.reaches.set(chatId, signal.aborted ? late : await adapter.reach(chatId, signal));
    }
  }).finally(() => adapter.close());
  return result;
}

function targetFindings(config: Config, { bot, reaches }: Probe): Finding[] {
  const { ok, error, warning } = findingsIn('targets');
  const byAnswer = new Map<string, { reach: Reach; chats: string[] }>();
  for (const chatId of targetsServedBy(config, bot)) {
    const reach = reaches.get(chatId);
    const answer = JSON.stringify(reach);
    if (reach) byAnswer.set(answer, { reach, chats: [...(byAnswer.get(answer)?.chats ?? []), chatId] });
  }
  return [...byAnswer.values()].map(({ reach, chats }) => {
    const named = chats.map((chatId) => `${bot.platform}:${chatId}`).join(', ');
    if (reach.kind === 'reached') return ok(`${bot.key} can see ${named}.`);
    if (reach.kind === 'refused') return error(`${bot.key} cannot reach ${named}.`, reach.cause);
    return warning(`${bot.key} was not checked against ${named}: ${reach.cause}`, ASK_AGAIN);
  });
}

/** The notifier tries every bot, so one that reaches a contact is enough. */
function contactFindings(config: Config, probes: Probe[]): Finding[] {
  const { ok, error, warning, routine } = findingsIn('contacts');
  return recipientsOf(config).flatMap((recipient) => {
    const { name, platform, target, isOwner } = recipient;
    const messengers = messengersFor(config, recipient);
    if (messengers.length === 0 || FACTS[platform].addressProblem({ chatId: target })) return [];
    const who = `${isOwner ? 'The owner' : 'The second contact'}, ${name},`;
    const asked = probes.filter(({ bot }) => bot.platform === platform);
    const reaches = asked.flatMap(({ reaches }) => reaches.get(target) ?? []);
    const through = asked.find(({ reaches }) => reaches.get(target)?.kind === 'reached');
    if (through) return ok(`${who} is known to ${through.bot.key}.`);
    if (asked.length === 0) return routine(`${who} is written to by another host.`, 'Run `ethos doctor` there.');
    const [first] = reaches.filter((reach) => reach.kind !== 'reached');
    if (!first) {
      const why = `no bot signed in, or ${FACTS[platform].label} cannot say without a message`;
      return routine(`${who} was not checked: ${why}.`, 'After the first notice, `ethos status` shows any refusal.');
    }
    const isCertain = reaches.length === messengers.length && reaches.every(({ kind }) => kind === 'refused');
    return (isCertain ? error : warning)(`${who} ${isCertain ? 'cannot' : 'may not'} be reached.`, first.cause);
  });
}

/** Only this bot sends these cards, so it does not help that another bot can reach the approver. */
function cardFindings(config: Config, { bot, reaches }: Probe): Finding[] {
  return approversOf(config, bot).flatMap((approver) => {
    const reach = reaches.get(approver);
    const message = `${bot.key} cannot bring its approval cards to ${bot.platform}:${approver}.`;
    return reach?.kind === 'refused' ? findingsIn('contacts').error(message, reach.cause) : [];
  });
}

/** All bots at once, each for at most `timeoutMs`. */
export async function checkPlatforms(config: Config, timeoutMs: number): Promise<Finding[]> {
  const { warning, note } = findingsIn('bots');
  const bots = [...config.bots.values()];
  const probes = await Promise.all(bots.filter(isHeld).map((bot) => probe(config, bot, timeoutMs)));
  const elsewhere = bots.filter((bot) => !isHeld(bot)).map(({ key }) => key);
  return [
    ...(bots.length === 0
      ? [warning('No bot is configured, so nothing can be posted.', 'Add one to config.yaml.')]
      : []),
    ...probes.flatMap((each) => [...each.findings, ...targetFindings(config, each)]),
    ...(elsewhere.length > 0
      ? [note(`This host has no token for ${elsewhere.join(', ')}.`, 'Run `ethos doctor` on the host that has.')]
      : []),
    ...contactFindings(config, probes),
    ...probes.flatMap((each) => cardFindings(config, each)),
  ];
}

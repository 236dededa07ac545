import { type HeldBot, heldBots } from '../../../shared/config/config.ts';
import { entriesFor } from '../../../shared/config/older-keys.ts';
import { configSchema } from '../../../shared/config/schema.ts';
import { ID_RULE, isId } from '../../../shared/config/values.ts';
import { messageOf, OutboxError } from '../../../shared/errors.ts';
import { botsFor } from '../../../shared/gate/gate.ts';
import { SECOND } from '../../../shared/limits.ts';
import { FACTS } from '../../../shared/platforms/facts.ts';
import { askHandle } from '../../../workers/cards/handle.ts';
import { withDeadline } from '../../../workers/deadline.ts';
import { answer, tokenProblem, unusedName } from './dialogue.ts';
import { SETUP_PLATFORMS, type SetupPlatform } from './flags.ts';
import { type Plan, type Sender, setSecret } from './plan.ts';

export const CALL_MS = 20 * SECOND;
const STARTER = 'writer';

const GUIDES: Record<SetupPlatform, { label: string; urlKey: string; token: string }> = {
  telegram: {
    label: 'Telegram',
    urlKey: 'apiRoot',
    token: 'Send /newbot to @BotFather for a token. No other program may use this bot: the outbox polls it.',
  },
  slack: {
    label: 'Slack',
    urlKey: 'apiUrl',
    token:
      'Create an app from the manifest in docs/reference/platforms.md, install it, and copy its Bot User OAuth Token (xoxb-…).',
  },
  discord: {
    label: 'Discord',
    urlKey: 'apiUrl',
    token: 'Create an application at discord.com/developers, copy its bot token, and add the bot to your server.',
  },
};

function isSetupBot(bot: HeldBot): bot is Sender['bot'] {
  return SETUP_PLATFORMS.some((platform) => platform === bot.platform);
}

/** With two bots on a platform, each of a personality's drafts would have to name one, and its agent's would fail. */
function choosePersonality({ dialogue, flags, config }: Plan, platform: SetupPlatform): Promise<string> {
  const botOf = (personality: string) => botsFor(config, personality, platform)[0];
  return answer(dialogue, flags.personality ?? (botOf(STARTER) ? undefined : STARTER), {
    flag: '--personality',
    message: `${STARTER} has a bot there already. Which personality is this one for?`,
    problem(id) {
      const bot = botOf(id);
      return isId(id) ? bot && `${id} already has the bot ${bot.key}. Name another personality.` : `Use ${ID_RULE}.`;
    },
  });
}

async function socketProblem(appToken: string, apiUrl: string | undefined): Promise<string | undefined> {
  const { appTokenProblem } = await import('../../../workers/platforms/slack/cards/socket.ts');
  return withDeadline(CALL_MS, (signal) => appTokenProblem(appToken, apiUrl, signal));
}

function nextEntry({ main }: Plan, platform: SetupPlatform): string {
  const { list } = FACTS[platform].roster;
  const entries = entriesFor(main, platform);
  const older = entries.find(({ name }) => !name)?.lines[0];
  if (older) {
    const cause = `config.yaml:${older.line}: a list of bots would replace ${older.key}.`;
    throw new OutboxError(
      'CONFLICT',
      `${cause} First move that bot to ${list}.0, as in docs/reference/configuration.md.`,
    );
  }
  return `${list}.${Math.max(-1, ...entries.map(({ name }) => Number(name.split('.').at(-1)))) + 1}`;
}

async function addBot(plan: Plan, platform: SetupPlatform): Promise<Sender> {
  const { dialogue, flags, config, settings } = plan;
  const { urlKey, token: guide } = GUIDES[platform];
  const { secret } = FACTS[platform].roster;
  const { apiUrl } = flags;
  if (apiUrl !== undefined && !configSchema().modelBaseUrl.safeParse(apiUrl).success) {
    throw new OutboxError('INVALID_INPUT', '--api-url must start with http:// or https://.');
  }
  const entry = nextEntry(plan, platform);
  const personality = await choosePersonality(plan, platform);
  const key = unusedName(`${personality}-${platform}`.slice(-120), (key) => config.bots.has(key));
  const bind = { type: 'personality', name: personality };
  function botWith(tokens: object): Sender['bot'] {
    const credentials: unknown = configSchema().credentials[platform].parse({ ...tokens, [urlKey]: apiUrl });
    return { key, platform, bind, speaksFor: [personality], credentials } as Sender['bot'];
  }

  async function signInProblem(token: string): Promise<string | undefined> {
    const twin = heldBots(config).find(({ credentials }) => Object.values(credentials).includes(token));
    if (twin) return `That is the token of the bot ${twin.key}. Each bot needs its own.`;
    return askHandle(botWith({ [secret]: token }), CALL_MS).then(
      (handle) => void dialogue.say(`Signed in as ${handle}.`),
      messageOf,
    );
  }

  if (!flags.tokenFile) dialogue.say(guide);
  const tokens: Record<string, string> = {};
  tokens[secret] = await answer(dialogue, flags.tokenFile, {
    flag: '--token-file',
    message: "Paste the bot's token",
    isSecret: true,
    problem: (token) => tokenProblem(token) ?? signInProblem(token),
  });
  if (platform === 'slack') {
    tokens.appToken = await answer(dialogue, flags.appTokenFile, {
      flag: '--app-token-file',
      message: 'Paste an app-level token with connections:write, from Basic Information',
      isSecret: true,
      problem: (token) => tokenProblem(token) ?? socketProblem(token, apiUrl),
    });
  }

  settings[`${entry}.id`] = key;
  for (const [field, token] of Object.entries(tokens))
    setSecret(plan, `${entry}.${field}`, `${platform}/${field}`, token);
  if (apiUrl) settings[`${entry}.${urlKey}`] = apiUrl;
  settings[`${entry}.bind.type`] = bind.type;
  settings[`${entry}.bind.name`] = bind.name;
  return { personality, bot: botWith(tokens) };
}

/** A bot that is already configured, or a new one whose token has been tried. */
export async function chooseBot(plan: Plan): Promise<Sender> {
  const { dialogue, flags, config } = plan;
  const known = heldBots(config)
    .filter(isSetupBot)
    .flatMap((bot) => bot.speaksFor.map((personality) => ({ bot, personality })))
    .filter(({ personality }) => personality === (flags.personality ?? personality));
  if (flags.platform) {
    const [only, ...others] = known.filter(({ bot }) => bot.platform === flags.platform && !flags.tokenFile);
    if (others.length > 0) throw new OutboxError('INVALID_INPUT', 'Several bots are there. Add --personality.');
    return only ?? addBot(plan, flags.platform);
  }
  const chosen = await dialogue.choose('--platform', 'Where should your agent post?', [
    ...known.map(({ bot, personality }, index) => ({
      value: String(index),
      label: `Another chat for ${personality}, with the bot ${bot.key}`,
    })),
    ...SETUP_PLATFORMS.map((value) => ({
      value,
      label: `${GUIDES[value].label}${known.length ? ', with a new bot' : ''}`,
    })),
  ]);
  return known[Number(chosen)] ?? addBot(plan, chosen as SetupPlatform);
}

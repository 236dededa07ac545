import { Secrets } from '../../../shared/config/secrets.ts';
import { StateFiles } from '../../../shared/config/state-files.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { answer, matching, tokenProblem } from './dialogue.ts';
import { type Plan, setSecret } from './plan.ts';

const PROVIDERS = ['anthropic', 'openai', 'openrouter', 'gemini', 'ollama'];
const MODEL_KEYS = ['provider', 'model', 'apiKey', 'baseUrl'];

async function chooseReviewer(plan: Plan): Promise<void> {
  const { dialogue, flags, config, settings } = plan;
  const message = 'Which provider? It is sent each draft.';
  const choices = PROVIDERS.map((value) => ({ value, label: value }));
  const provider = flags.reviewer?.toLowerCase() ?? (await dialogue.choose('--reviewer', message, choices));
  if (!PROVIDERS.includes(provider)) {
    throw new OutboxError('INVALID_INPUT', `--reviewer takes one of: ${PROVIDERS.join(', ')}.`);
  }
  settings.provider = provider;
  // Only Anthropic has a default model.
  if (flags.model !== undefined || provider !== 'anthropic') {
    settings.model = await answer(dialogue, flags.model, {
      flag: '--model',
      message: 'Which model? It must support tool calls.',
      problem: matching(/^\w[\w.:/@+-]*$/, "Give the model's id, with no spaces."),
    });
  }
  const ref = `providers/${provider}/apiKey`;
  // A key that only this shell exports does not count, since a service would not have it.
  const saved = new Secrets(new StateFiles(config.stateDir), {}).find(ref);
  if (provider === 'ollama' || (saved && !flags.modelKeyFile)) return;
  const question = { flag: '--model-key-file', message: `Paste your ${provider} key`, problem: tokenProblem };
  setSecret(plan, 'apiKey', ref, await answer(dialogue, flags.modelKeyFile, { ...question, isSecret: true }));
}

async function chooseRetention({ dialogue, flags, settings }: Plan): Promise<void> {
  settings['retention.days'] = await answer(dialogue, flags.retentionDays, {
    flag: '--retention-days',
    message: 'After how many days are finished items deleted?',
    suggestion: '90',
    problem: matching(/^[1-9]\d{0,4}$/, 'Give a whole number of days, such as 90.'),
  });
}

/** Offers what the config does not set yet, in one question. */
export async function chooseExtras(plan: Plan): Promise<void> {
  const { dialogue, flags, main } = plan;
  const extras = [
    {
      value: 'a model',
      label: 'Have a model review each draft before you do',
      isSet: MODEL_KEYS.some((key) => main.get(key)) || main.numbered('providers').length > 0,
      isAsked: (flags.reviewer ?? flags.model ?? flags.modelKeyFile) !== undefined,
      choose: chooseReviewer,
    },
    {
      value: 'retention.days',
      label: 'Delete finished items after some days (otherwise all are kept)',
      isSet: main.get('retention.days') !== undefined,
      isAsked: flags.retentionDays !== undefined,
      choose: chooseRetention,
    },
  ];
  const clash = extras.find(({ isSet, isAsked }) => isSet && isAsked);
  if (clash) throw new OutboxError('CONFLICT', `config.yaml already sets ${clash.value}. Change it there.`);
  const open = extras.filter(({ isSet, isAsked }) => !isSet && !isAsked);
  const chosen = open.length > 0 ? await dialogue.offer('Anything else? Space picks, and Enter goes on.', open) : [];
  for (const { value, isAsked, choose } of extras) if (isAsked || chosen.includes(value)) await choose(plan);
}

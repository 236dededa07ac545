// A reviewer only advises, so nothing here is a problem: without a usable model its verdict is UNAVAILABLE.

import { withoutUndefined } from '../without-undefined.ts';
import type { Config, ModelConfig } from './config.ts';
import { fail } from './findings.ts';
import { parseLine } from './parse-settings.ts';
import type { PersonalityFile } from './personalities.ts';
import { configSchema } from './schema.ts';
import type { Secrets } from './secrets.ts';
import type { Settings } from './settings.ts';
import type { Sources } from './sources.ts';
import { wordOf } from './values.ts';

const DEFAULT_PROVIDER = 'anthropic';
const DEFAULT_MODEL = 'claude-opus-4-7';
const ROUTING = /^model[_-]?routing\./i;

export function readModels(main: Settings, personalities: PersonalityFile[], sources: Sources): Config['modelFor'] {
  const chain = main.numbered('providers');
  const mainLeads = chain.length < 2 && ['provider', 'apiKey', 'baseUrl'].some((key) => main.get(key));
  const accounts = mainLeads ? [main, ...chain] : [...chain, main];
  const routes = main.lines.filter(({ key }) => ROUTING.test(key));
  const routed = new Map(routes.map((line) => [line.key.replace(ROUTING, ''), wordOf(line)]));
  const own = new Map(personalities.map(({ personality, settings }) => [personality.id, settings]));

  const choose = (routedModel?: string, settings?: Settings) => {
    const model = routedModel ?? settings?.word('model') ?? settings?.word('model.default');
    return sources.findings.orWarning(() => modelOf(accounts, settings, model, sources.secrets));
  };
  const usual = choose();
  const chosen = new Map([...own.keys(), ...routed.keys()].map((id) => [id, choose(routed.get(id), own.get(id))]));
  return (personality) => (chosen.has(personality) ? chosen.get(personality) : usual);
}

function modelOf(
  accounts: Settings[],
  personality: Settings | undefined,
  ownModel: string | undefined,
  secrets: Secrets,
): ModelConfig | undefined {
  const providerOf = (account: Settings | undefined) => account?.word('provider')?.toLowerCase();
  const provider = providerOf(personality) ?? providerOf(accounts[0]) ?? DEFAULT_PROVIDER;
  // A key is only ever sent to the provider that it was configured for.
  const matching = accounts.filter((account) => (providerOf(account) ?? DEFAULT_PROVIDER) === provider);
  const [account] = matching;
  const asking = account?.get('provider') ?? account?.get('model') ?? account?.get('apiKey') ?? account?.get('baseUrl');
  const place = asking ?? personality?.get('provider');
  // A key that happens to be in the environment is no reason to send drafts to a provider that no file names.
  if (!place) return undefined;

  const baseUrl = account?.read('baseUrl', (line) =>
    parseLine(configSchema().modelBaseUrl, line, secrets.resolve(line)),
  );
  const usualKey = () =>
    baseUrl || !/^\w+$/.test(provider) ? undefined : secrets.find(`providers/${provider}/apiKey`);
  const apiKey = account?.read('apiKey', (line) => secrets.resolve(line)) ?? usualKey();
  const named = ownModel ?? matching.map((each) => each.word('model')).find(Boolean);
  const model = named ?? (provider === DEFAULT_PROVIDER ? DEFAULT_MODEL : undefined);
  if (!model) fail(place, 'this provider has no model, so it reviews nothing. Set "model".');
  if (!apiKey && !baseUrl && provider !== 'ollama') {
    fail(place, 'this provider has no key, so it reviews nothing. Set "apiKey" in the main config.yaml.');
  }
  return withoutUndefined({ provider, model, apiKey, baseUrl });
}

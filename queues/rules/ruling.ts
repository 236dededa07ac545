// What the rules say of a call. CEL cannot run in Redis, so each host evaluates a compiled copy of the rules and tells the
// script which version that was. The script refuses a ruling from an outdated copy, and the host then reads them again.
// So a change holds at once on every host, and an ordinary call costs no extra round trip.
import { OutboxError } from '../../shared/errors.ts';
import type { ToolRule } from '../../shared/model/tool-rule.ts';
import type { Store } from '../store.ts';
import type { Condition } from './condition.ts';

/** As parts/tool-gates.lua reads it. */
export interface Ruling {
  version: string;
  /** When the first of the rules expires, which also outdates the copy. */
  until?: number | undefined;
  /** `ask`: a deny rule could not be evaluated. Absent when no rule decides. */
  effect?: 'allow' | 'deny' | 'ask';
  ruleId?: string;
}

interface Rulebook extends Pick<Ruling, 'version' | 'until'> {
  /** By `personality|tool`. */
  byTool: Map<string, Record<ToolRule['effect'], (Condition & { id: string })[]>>;
  cel?: typeof import('./condition.ts');
}

const MAX_TRIES = 10;
const rulebooks = new WeakMap<Store, Rulebook>();

export class RulesChanged extends OutboxError {
  constructor() {
    super('CONFLICT', 'The rules kept changing while the call was checked. Nothing was changed; try again.');
  }
}

/** The rules in force, oldest first. Those that have expired are dropped from the store. */
export async function readRules(store: Store): Promise<{ version: string; rules: ToolRule[] }> {
  const key = store.key('rules');
  // The version is read first, so that a change in between makes the copy look outdated, never current.
  const [version, values, now] = await store.read((redis) =>
    Promise.all([redis.get(store.key('rules-version')), redis.hvals(key), store.now()]),
  );
  const all = values.map((json): ToolRule => JSON.parse(json)).sort((a, b) => a.at - b.at);
  const isLive = ({ expiresAt = Infinity }: ToolRule) => now < expiresAt;
  const expired = all.filter((rule) => !isLive(rule)).map(({ id }) => id);
  if (expired.length > 0) await store.read((redis) => redis.hdel(key, ...expired));
  return { version: version ?? '', rules: all.filter(isLive) };
}

async function readRulebook(store: Store): Promise<Rulebook> {
  const { version, rules } = await readRules(store);
  const byTool: Rulebook['byTool'] = new Map();
  if (rules.length === 0) return { version, byTool };

  const cel = await import('./condition.ts');
  const earlier = [...(rulebooks.get(store)?.byTool.values() ?? [])].flatMap(({ allow, deny }) => [...allow, ...deny]);
  const compiled = new Map(earlier.map((condition) => [condition.id, condition]));
  for (const { id, personality, tool, effect, when } of rules) {
    const group = byTool.get(`${personality}|${tool}`) ?? { allow: [], deny: [] };
    byTool.set(`${personality}|${tool}`, group);
    const condition = compiled.get(id) ?? { id, ...cel.compile(when) };
    // Costly conditions go last, so that one which runs out of time keeps no simple one from deciding.
    group[effect][condition.isLinear ? 'unshift' : 'push'](condition);
  }
  const expiries = rules.flatMap(({ expiresAt }) => expiresAt ?? []);
  return { version, until: expiries.length > 0 ? Math.min(...expiries) : undefined, byTool, cel };
}

export interface Call {
  personality: string;
  tool: string;
  argumentsJson: string;
}

function decide({ byTool, cel }: Rulebook, { personality, tool, argumentsJson }: Call): Partial<Ruling> {
  const rules = byTool.get(`${personality}|${tool}`);
  if (!rules || !cel) return {};
  const match = cel.matcherFor(argumentsJson);
  const denials = match(rules.deny);
  const denying = rules.deny[denials.indexOf(true)];
  if (denying) return { effect: 'deny', ruleId: denying.id };
  const failing = rules.deny[denials.findIndex((one) => one !== false)];
  if (failing) return { effect: 'ask', ruleId: failing.id };
  const allowing = rules.allow[match(rules.allow).indexOf(true)];
  return allowing ? { effect: 'allow', ruleId: allowing.id } : {};
}

/** Runs `write` with the ruling on the call, and again with a new one for as long as it throws RulesChanged. */
export async function withRuling<Result>(store: Store, call: Call, write: (ruling: Ruling) => Promise<Result>) {
  for (let tries = 1; ; tries++) {
    const book: Rulebook = rulebooks.get(store) ?? { version: '', byTool: new Map() };
    try {
      return await write({ version: book.version, until: book.until, ...decide(book, call) });
    } catch (error) {
      if (!(error instanceof RulesChanged) || tries === MAX_TRIES) throw error;
      rulebooks.set(store, await readRulebook(store));
    }
  }
}

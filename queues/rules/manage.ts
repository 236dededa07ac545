import { randomBytes } from 'node:crypto';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Output } from '../../shared/api/schemas.ts';
import { clip } from '../../shared/describe.ts';
import { checkToolName } from '../../shared/draft.ts';
import { OutboxError } from '../../shared/errors.ts';
import { SECOND } from '../../shared/limits.ts';
import { flatten } from '../../shared/model/flat-item.ts';
import { STATES } from '../../shared/model/life-cycle.ts';
import type { ToolRule } from '../../shared/model/tool-rule.ts';
import { visiblePersonalities } from '../../shared/principal.ts';
import { misspeltNames } from '../gates.ts';
import { findRevisions } from '../items.ts';
import { listItems } from '../listing.ts';
import type { Handler, Request } from '../outbox.ts';
import { setEntry } from '../tables.ts';
import { readRules } from './ruling.ts';

const PREVIEWED_CALLS = 50;
const PREVIEWED_CHARACTERS = 300;

export const rules: Handler<'rules'> = async ({ store, principal }, input) => {
  const wanted = visiblePersonalities(principal, input.personality);
  const all = (await readRules(store)).rules;
  return { rules: all.filter(({ personality }) => !wanted || wanted.includes(personality)) };
};

function changeRule(request: Request, verb: 'added' | 'removed', rule: ToolRule) {
  const { id, personality, tool, effect, when } = rule;
  return setEntry(request, {
    table: 'rules',
    field: id,
    value: verb === 'added' ? JSON.stringify(rule) : undefined,
    code: 'admin.gate',
    cause: `${verb} the rule ${id}: ${effect} ${tool} for ${personality} when ${when}`,
    about: { personalityId: personality, platform: 'tool', chatId: tool },
  });
}

export const addRule: Handler<'addRule'> = async (request, { expiresInSeconds, ...terms }) => {
  checkToolName(terms.tool);
  (await import('./condition.ts')).compileNew(terms.when);
  const at = await request.store.now();
  const expiresAt = expiresInSeconds && at + expiresInSeconds * SECOND;
  const rule = { id: `rule_${randomBytes(6).toString('hex')}`, ...terms, expiresAt, by: request.principal.name, at };
  const misspelt = await misspeltNames(request, terms.personality, terms.tool);
  await changeRule(request, 'added', rule);
  return { rule, ...misspelt };
};

export const removeRule: Handler<'removeRule'> = async (request, { rule: id }) => {
  const rule = (await readRules(request.store)).rules.find((one) => one.id === id);
  if (rule && (await changeRule(request, 'removed', rule))) return { removed: id };
  throw new OutboxError('NOT_FOUND', `There is no rule "${id}". List them with \`ethos gate rule list\`.`);
};

export const previewRule: Handler<'previewRule'> = async ({ store }, { personality, tool, when }) => {
  const { compileNew, matcherFor } = await import('./condition.ts');
  const condition = compileNew(when);
  const query = { states: STATES, personalities: [personality], target: `tool:${tool}`, order: 'newest' } as const;
  const items = (await listItems(store, query, PREVIEWED_CALLS)).listed.map(({ item }) => flatten(item));
  const revisions = await findRevisions(store, items);

  const calls: Output<'previewRule'>['calls'] = [];
  for (const [index, { id, state, createdAt }] of items.entries()) {
    const { source, digested } = revisions[index] ?? {};
    const [match] = source && !digested ? matcherFor(source.text)([condition]) : [];
    const error = match === undefined ? 'Its arguments were not kept' : Object(match).error;
    const summary = clip(source?.text ?? '', PREVIEWED_CHARACTERS);
    calls.push({
      id,
      state,
      createdAt,
      summary,
      matches: match === true,
      error: error && clip(error, PREVIEWED_CHARACTERS),
    });
    // A costly condition may use its whole time on each call.
    await yieldTurn();
  }
  return { calls: calls.sort((a, b) => b.createdAt - a.createdAt) };
};

import { didYouMean, nearest } from '../shared/config/spelling.ts';
import { checkToolName } from '../shared/draft.ts';
import { producerOf, visiblePersonalities } from '../shared/principal.ts';
import { unknownPersonalities } from './access/unknown-personalities.ts';
import type { Handler, Request } from './outbox.ts';
import { readTable, setEntry } from './tables.ts';

export const gates: Handler<'gates'> = async ({ store, principal }, input) => {
  const wanted = visiblePersonalities(principal, input.personality);
  const all = (await readTable(store, 'gates')).map(([field, value]) => {
    const [personality = '', ...tool] = field.split('|');
    return { personality, tool: tool.join('|'), gated: value !== 'open' };
  });
  return { gates: all.filter(({ personality }) => !wanted || wanted.includes(personality)) };
};

/**
 * A lock or a deny rule on a misspelt name leaves the real tool open. It is only a warning, since a tool can be set up
 * before its first call.
 */
export async function misspeltNames(request: Request, personality: string, tool: string) {
  const seen = (await gates(request, { personality })).gates.map((gate) => gate.tool);
  const meant = seen.includes(tool) ? undefined : nearest(tool, seen);
  const warnings = [
    ...unknownPersonalities(request.config.current(), [personality]),
    ...(meant === undefined ? [] : [`${personality} has not used a tool "${tool}".${didYouMean(meant)}`]),
  ];
  return warnings.length > 0 ? { warnings } : {};
}

export const setGate: Handler<'setGate'> = async (request, { personality, tool, gated }) => {
  checkToolName(tool);
  const misspelt = await misspeltNames(request, personality, tool);
  await setEntry(request, {
    table: 'gates',
    field: `${personality}|${tool}`,
    value: gated ? 'gated' : 'open',
    code: 'admin.gate',
    cause: `${gated ? 'gated' : 'ungated'} ${tool} for ${personality}`,
    about: { personalityId: personality, platform: 'tool', chatId: tool },
  });
  return { personality, tool, gated, ...misspelt };
};

export const registerTools: Handler<'registerTools'> = async ({ store, principal }, input) => {
  const personality = producerOf(principal, input);
  for (const tool of input.tools) checkToolName(tool);
  await store.commit('register-tools', { personality, tools: input.tools });
  return { registered: input.tools.length };
};

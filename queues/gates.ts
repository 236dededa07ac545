import { checkToolName } from '../shared/draft.ts';
import { producerOf, visiblePersonalities } from '../shared/principal.ts';
import type { Handler } from './outbox.ts';
import { readTable, setEntry } from './tables.ts';

export const gates: Handler<'gates'> = async ({ store, principal }, input) => {
  const wanted = visiblePersonalities(principal, input.personality);
  const all = (await readTable(store, 'gates')).map(([field, value]) => {
    const [personality = '', ...tool] = field.split('|');
    return { personality, tool: tool.join('|'), gated: value !== 'open' };
  });
  return { gates: all.filter(({ personality }) => !wanted || wanted.includes(personality)) };
};

export const setGate: Handler<'setGate'> = async (request, { personality, tool, gated }) => {
  checkToolName(tool);
  await setEntry(request, {
    table: 'gates',
    field: `${personality}|${tool}`,
    value: gated ? 'gated' : 'open',
    code: 'admin.gate',
    cause: `${gated ? 'gated' : 'ungated'} ${tool} for ${personality}`,
    about: { personalityId: personality, platform: 'tool', chatId: tool },
  });
  return { personality, tool, gated };
};

export const registerTools: Handler<'registerTools'> = async ({ store, principal }, input) => {
  const personality = producerOf(principal, input);
  for (const tool of input.tools) checkToolName(tool);
  await store.commit('register-tools', { personality, tools: input.tools });
  return { registered: input.tools.length };
};

// What agents and people do to one tool call. The tool "runs" whenever the outbox grants a claim.
import { randomUUID } from 'node:crypto';

/** Each step waits for the one before, and the actions within a step race. */
const STORIES = [
  { tool: 'refund', steps: [['run'], ['approve'], ['run', 'run', 'claim'], ['run']] },
  { tool: 'refund', steps: [['run'], ['approve', 'run', 'claim'], ['claim', 'claim'], ['approve'], ['run']] },
  { tool: 'refund', steps: [['run'], ['approve'], ['revoke', 'claim'], ['run'], ['reject']] },
  { tool: 'refund', steps: [['run'], ['approve'], ['revoke'], ['claim', 'run'], ['reject']] },
  { tool: 'refund', steps: [['run', 'run'], ['claim'], ['reject'], ['run', 'claim']] },
  { tool: 'lookup', steps: [['run', 'run'], ['run'], ['claim']] },
  // These have a tool of their own, so that their unlock opens nothing for another call.
  { steps: [['run'], ['unlock'], ['run anew'], ['approve'], ['claim', 'run']] },
  { steps: [['run'], ['unlock'], ['lock'], ['run anew'], ['reject']] },
];

export const UNLOCKED_TOOL = 'lookup';

const PERSONS_REQUESTS = {
  approve: ({ id }) => ['decide', { id, decision: 'approve' }],
  reject: ({ id }) => ['decide', { id, decision: 'reject' }],
  revoke: ({ id }) => ['revoke', { id }],
  unlock: ({ personality, tool }) => ['setGate', { personality, tool, gated: false }],
  lock: ({ personality, tool }) => ['setGate', { personality, tool, gated: true }],
};

/** One run of the agent's program. Its Idempotency-Key is the same each time, unless it starts `anew`. */
async function runProgram(agent, call, action, random) {
  const { personality, tool, number } = call;
  const claimToken = random.chance(0.5) ? randomUUID() : undefined;
  const proposal = { personality, tool, arguments: { number }, idempotencyKey: `${action}-${number}` };
  const { answer, triedAt, end } = await (action === 'claim'
    ? agent.ask('claim', { id: call.id, claimToken })
    : agent.ask('proposeToolCall', { ...proposal, claim: true, claimToken }));
  if (!answer) return;
  const { id } = answer.item;
  call.id = id;
  if (answer.claimed === false) return;
  call.runs.push({ id, start: triedAt, end, arguments: answer.arguments ?? proposal.arguments });
  // Some programs die before they report.
  if (random.chance(0.7)) await agent.ask('result', { id });
}

export async function liveOneToolCall({ agent, person, history }, random) {
  const number = history.toolCalls.length;
  const { tool = `tool-${number}`, steps } = random.pick(STORIES);
  const call = { number, personality: 'clerk', tool, unlocked: tool === UNLOCKED_TOOL, actions: [], runs: [] };
  history.toolCalls.push(call);
  async function perform(action) {
    if (!(action in PERSONS_REQUESTS)) return runProgram(agent, call, action, random);
    const { answer, ...asked } = await person.ask(...PERSONS_REQUESTS[action](call));
    call.actions.push({ action, ...asked });
  }
  for (const step of steps) await Promise.all(step.map(perform));
}

import { messageOf } from '../../shared/errors.ts';
import type { AgentApi } from '../client/agent-api.ts';
import { AGENT_TOOLS } from '../client/agent-tools.ts';
import { textResult } from './json-rpc.ts';

export function isOurTool(name: unknown): name is keyof typeof AGENT_TOOLS {
  return typeof name === 'string' && Object.hasOwn(AGENT_TOOLS, name);
}

/** A refusal is a result and not a protocol error, so that the model reads it. */
export async function callTool(
  reach: () => AgentApi | Promise<AgentApi>,
  name: keyof typeof AGENT_TOOLS,
  input: unknown,
  signal: AbortSignal,
) {
  try {
    return textResult(await AGENT_TOOLS[name].run(await reach(), input, signal), false);
  } catch (error) {
    return textResult(messageOf(error), true);
  }
}

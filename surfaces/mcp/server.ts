import { ProtocolError, Server } from '@modelcontextprotocol/server';
import { VERSION } from '../../shared/package-path.ts';
import type { AgentApi } from '../client/agent-api.ts';
import { AGENT_TOOLS, jsonSchemaOf } from '../client/agent-tools.ts';
import { RPC_ERRORS } from './json-rpc.ts';
import { callTool, isOurTool } from './tool-calls.ts';

const INSTRUCTIONS =
  'Messages go through an approval outbox. A queued message has NOT been sent: a person may approve, edit or reject ' +
  'it, perhaps hours later. Use wait_for_outcome or held_drafts to learn what happened, and list_destinations for where you may send.';

/** Over HTTP each request gets a server of its own, so what they share is worked out once. */
export function mcpServers(): (reach: () => AgentApi | Promise<AgentApi>) => Server {
  const identity = { name: 'ethos-outbox', version: VERSION };
  const tools = Object.entries(AGENT_TOOLS).map(([name, tool]) => ({
    name,
    description: tool.description,
    inputSchema: jsonSchemaOf(tool),
    annotations: { readOnlyHint: tool.readOnly, destructiveHint: false },
  }));

  return (reach) => {
    const server = new Server(identity, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
    server.setRequestHandler('tools/list', () => ({ tools }));
    server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
      if (isOurTool(params.name)) return callTool(reach, params.name, params.arguments, mcpReq.signal);
      throw new ProtocolError(
        RPC_ERRORS.invalidParams,
        `Unknown tool. There are: ${Object.keys(AGENT_TOOLS).join(', ')}.`,
      );
    });
    return server;
  };
}

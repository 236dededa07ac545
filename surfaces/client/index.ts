// `ethos-outbox/client`: the outbox for an agent's own process. It speaks HTTP only.
import type { OutboxApi, Output } from '../../shared/api/schemas.ts';
import type { OutboxEvent } from '../../shared/model/event.ts';
import { parseJsonValues } from '../../shared/text/exact-json.ts';
import { agentApi, type Stated } from './agent-api.ts';
import type { AGENT_TOOLS, AgentTool } from './agent-tools.ts';
import { type Connection, connectionOf } from './connection.ts';
import { type GateOptions, gate } from './gated-function.ts';
import { httpApi } from './http-api.ts';
import { type Following, outcomes } from './outcomes.ts';
import { type Waiting, waitFor } from './wait-for.ts';

export type { Input, OutboxApi, Output } from '../../shared/api/schemas.ts';
export { type ErrorCode, OutboxError } from '../../shared/errors.ts';
export type { OutboxEvent } from '../../shared/model/event.ts';
export type { Item } from '../../shared/model/item.ts';
export { type GateOptions, NotRunError } from './gated-function.ts';

/** A tool as the AI SDK takes it. */
export interface SdkTool extends Pick<AgentTool, 'description' | 'inputSchema'> {
  execute(input: unknown, context?: { abortSignal?: AbortSignal }): Promise<string>;
}

export type SdkTools = Record<keyof typeof AGENT_TOOLS, SdkTool>;

export interface Client extends OutboxApi {
  /** The item once it is sent, rejected, expired, held, scheduled or sent back for a change; or as it stands after `seconds`. */
  waitFor(id: string, options?: Waiting): Promise<Output<'show'>>;
  /** Every outcome after the cursor, then each new one as it comes. An event's id is the cursor to go on from. */
  outcomes(options?: Following): AsyncGenerator<OutboxEvent>;
  /**
   * `send_message` and its companions, for the AI SDK. Only a host key may state a personality or an origin. The model
   * can attach a path only under the folders in `files`.
   */
  tools(options?: Stated & { files?: string[] }): Promise<SdkTools>;
  /** `run` behind a gate: it is called at most once per approval, with the approved arguments. Else NotRunError. */
  gate<Args, Rest extends unknown[], Result>(
    name: string,
    run: (args: Args, ...rest: Rest) => Result | Promise<Result>,
    options?: GateOptions,
  ): (args: Args, ...rest: Rest) => Promise<Result>;
}

/** `url` and `key` default to ETHOS_URL and ETHOS_KEY. Nothing is contacted until the first call. */
export function createClient(options: Partial<Connection> = {}): Client {
  const api = httpApi(connectionOf(options, process.env), parseJsonValues);
  return {
    ...api,
    waitFor: (id, waiting) => waitFor(api, id, waiting),
    outcomes: (following) => outcomes(api, following),
    gate: (name, run, terms) => gate(api, name, run, terms),
    async tools({ files, ...stated } = {}) {
      // The schemas need zod, which takes longer to load than all the rest.
      const { AGENT_TOOLS } = await import('./agent-tools.ts');
      const agent = agentApi(api, stated, files);
      const tools = Object.entries(AGENT_TOOLS).map(([name, { description, inputSchema, run }]) => {
        const execute: SdkTool['execute'] = (input, context) => run(agent, input, context?.abortSignal);
        return [name, { description, inputSchema, execute }];
      });
      return Object.fromEntries(tools);
    },
  };
}

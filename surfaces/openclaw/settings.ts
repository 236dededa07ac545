import type { OutboxApi } from '../../shared/api/schemas.ts';
import { SECOND } from '../../shared/limits.ts';
import type { NamedFile } from '../client/attach.ts';
import { connectionOf } from '../client/connection.ts';
import { httpApi } from '../client/http-api.ts';
import { TOOL_WAIT_SECONDS } from '../client/wait-for.ts';
import type { PluginApi } from './host.ts';
import { attachMedia } from './media.ts';

/** As openclaw.plugin.json declares it. OpenClaw checks it before it loads the plugin. */
export interface PluginConfig {
  url?: string;
  key?: string;
  personalities?: Record<string, string>;
  files?: string[];
  gateActions?: string[];
  extraTools?: string[];
  exemptAgents?: string[];
  timeoutMs?: number;
  wake?: boolean;
  autoPromoteAfter?: number | null;
}

/** The message tool has many ways to publish. Gating `send` or `reply` gates their related actions as well. */
const RELATED_ACTIONS: Record<string, string[]> = {
  send: ['sendWithEffect', 'sendAttachment', 'upload-file', 'sticker', 'poll', 'edit', 'thread-create'],
  reply: ['thread-reply'],
  forward: [],
  broadcast: [],
};

/** OpenClaw ignores the case of tool names and agent ids. */
export const folded = (name: string) => name.trim().toLowerCase();

export const agentOf = (sessionKey = '') => /^agent:([^:]+):/.exec(sessionKey)?.[1];

const withRelated = (actions: string[]) =>
  new Set(actions.flatMap((action) => [action, ...(RELATED_ACTIONS[folded(action)] ?? [])]).map(folded));

export type Settings = ReturnType<typeof settingsOf>;

export function settingsOf(config: PluginConfig, runtime: PluginApi['runtime']) {
  const exempt = new Set(config.exemptAgents?.map(folded));
  const personalities = new Map(Object.entries(config.personalities ?? {}).map(([agent, id]) => [folded(agent), id]));
  let api: OutboxApi | undefined;
  const folders = config.files ?? [];
  const personalityOf = (agentId = '*') => personalities.get(folded(agentId)) ?? personalities.get('*');

  /** Made on first use. A bad URL or key must fail each send: a plugin that failed to load would hold nothing. */
  function outbox(): OutboxApi {
    api ??= httpApi(connectionOf({ url: config.url, key: config.key }, process.env));
    return api;
  }

  return {
    publishing: withRelated(Object.keys(RELATED_ACTIONS)),
    gatedActions: withRelated(config.gateActions ?? Object.keys(RELATED_ACTIONS)),
    gatedTools: new Set(['sessions_send', ...(config.extraTools ?? [])].map(folded)),
    waitSeconds: config.timeoutMs === undefined ? TOOL_WAIT_SECONDS : config.timeoutMs / SECOND,
    isExempt: (agentId: string | undefined) => agentId !== undefined && exempt.has(folded(agentId)),
    folders,
    personalityOf,
    outbox,
    attach: async (files: NamedFile[], agentId: string | undefined) =>
      attachMedia({ api: outbox(), personality: personalityOf(agentId), folders }, runtime.media, files),
  };
}

// What the plugin uses of OpenClaw's plugin API. `npm run check:openclaw` tries it against the real package.

export interface ToolEvent {
  toolName: string;
  params: Record<string, unknown>;
  runId?: string;
  toolCallId?: string;
  /** After the call only. */
  error?: string;
}

export interface ToolContext {
  agentId?: string;
  sessionKey?: string;
  /** The turn's chat. */
  channelId?: string;
  requester?: { channel?: string };
  abortSignal?: AbortSignal;
}

export type ToolVerdict = { block: true; blockReason: string } | { params: Record<string, unknown> } | undefined;

export interface SendingEvent {
  to: string;
  content: string;
  replyToId?: string | number;
  threadId?: string | number;
  metadata?: { mediaUrls?: string[] };
}

export interface MessageContext {
  /** The platform. */
  channelId: string;
  conversationId?: string;
  sessionKey?: string;
}

export type SendingVerdict = { cancel: true; cancelReason: string } | undefined;

interface Hooks {
  before_tool_call(event: ToolEvent, context: ToolContext): Promise<ToolVerdict>;
  after_tool_call(event: ToolEvent, context: ToolContext): Promise<void>;
  message_received(event: unknown, context: MessageContext): void;
  message_sending(event: SendingEvent, context: MessageContext): Promise<SendingVerdict>;
}

interface PluginTool {
  name: string;
  label: string;
  description: string;
  parameters: object;
  execute(callId: string, params: unknown, signal?: AbortSignal): Promise<{ content: object[]; details: object }>;
}

export interface PluginService {
  id: string;
  start(context: { stateDir: string }): void;
  stop(): Promise<void>;
}

export interface MediaLoader {
  /** Refuses private and internal addresses, also after a redirect, and reads a path only under `localRoots`. */
  loadWebMedia(
    url: string,
    options: { maxBytes: number; optimizeImages: boolean; localRoots: string[] },
  ): Promise<{ buffer: Uint8Array; fileName?: string }>;
}

export interface PluginApi {
  runtime: {
    media: MediaLoader;
    system: {
      enqueueSystemEvent(text: string, options: { sessionKey: string; contextKey: string }): boolean;
      requestHeartbeat(request: { source: string; intent: string; reason: string; sessionKey: string }): void;
    };
  };
  registerService(service: PluginService): void;
  pluginConfig?: object;
  logger: { warn(line: string): void };
  on<Name extends keyof Hooks>(name: Name, hook: Hooks[Name], options?: { priority: number; timeoutMs?: number }): void;
  registerTool(create: (context: { agentId?: string }) => PluginTool, options: { name: string }): void;
}

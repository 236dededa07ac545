// A send is queued and the call is blocked, since our bot publishes it: OpenClaw would rewrite the approved text.
import { messageOf } from '../../shared/errors.ts';
import { askToRun, type FinishRun, startRun, TOOL_FAILED } from '../client/tool-gate.ts';
import type { Backstop } from './backstop.ts';
import { type Chat, chatKey, chatOf } from './chats.ts';
import { cannotCarry, draftsOf, queueDrafts, recipientsOf, withoutBlanks } from './drafts.ts';
import type { ToolContext, ToolEvent, ToolVerdict } from './host.ts';
import { filesOf } from './media.ts';
import { folded, type Settings } from './settings.ts';
import { eventIdFor } from './wake.ts';

const DRAFT_ACTIONS = ['send', 'reply', 'thread-reply', 'forward', 'broadcast', 'sendattachment', 'upload-file'];
/** An approver would see an id, and not what it shows. */
const OPAQUE_ACTIONS = ['sticker', 'sendwitheffect'];

const block = (blockReason: string): ToolVerdict => ({ block: true, blockReason });

function turnOf({ channelId, requester }: ToolContext): Chat | undefined {
  return channelId && requester?.channel ? chatOf(requester.channel, channelId) : undefined;
}

const callOf = ({ toolName, runId, toolCallId }: ToolEvent) => `${folded(toolName)} ${runId} ${toolCallId}`;

export function toolHooks(settings: Settings, backstop: Backstop) {
  const running = new Map<string, FinishRun>();

  async function gateCall(tool: string, event: ToolEvent, context: ToolContext): Promise<ToolVerdict> {
    const personality = settings.personalityOf(context.agentId);
    const call = {
      tool,
      arguments: event.params,
      runId: event.runId,
      personality,
      eventId: eventIdFor(context.sessionKey),
    };
    // OpenClaw merges a hook's params over the model's, so a field that a person removed would come back.
    const decision = await askToRun(settings.outbox(), call, {
      waitSeconds: settings.waitSeconds,
      signal: context.abortSignal,
      takesEdits: false,
    });
    if (decision.kind !== 'cleared') return block(decision.message);
    running.set(callOf(event), startRun(settings.outbox(), decision.item, context.abortSignal));
    // The last hook's params win, so no other plugin changes what was approved.
    return { params: decision.arguments as ToolEvent['params'] };
  }

  async function holdMessage(event: ToolEvent, context: ToolContext): Promise<ToolVerdict> {
    const params = withoutBlanks(event.params);
    if (typeof params.action !== 'string') return block('NOT sent: the call names no action.');
    const action = folded(params.action);
    const turn = turnOf(context);
    const recipients = recipientsOf({ ...params, action }, turn);
    const isOwn = (chat: Chat) => turn !== undefined && chatKey(chat) === chatKey(turn);
    const publishes = settings.publishing.has(action);
    const answersTurn = publishes && action !== 'broadcast' && recipients.length > 0 && recipients.every(isOwn);

    if (answersTurn || !settings.gatedActions.has(action) || settings.isExempt(context.agentId)) {
      if (publishes && !params.dryRun) backstop.letThrough(callOf(event), recipients);
      return undefined;
    }
    if (OPAQUE_ACTIONS.includes(action)) throw cannotCarry(`a sticker or an effect (${params.action})`);
    if (!DRAFT_ACTIONS.includes(action)) return gateCall(`message.${action}`, event, context);
    const drafts = draftsOf({ ...params, action }, recipients, settings.personalityOf(context.agentId));
    const attachments = await settings.attach(filesOf(params), context.agentId);
    const withFiles = drafts.map((draft) => ({ ...draft, attachments, eventId: eventIdFor(context.sessionKey) }));
    return block(await queueDrafts(settings.outbox(), withFiles, Boolean(params.dryRun)));
  }

  return {
    /** A hook that throws also blocks, but the model would not be told why. */
    async before(event: ToolEvent, context: ToolContext): Promise<ToolVerdict> {
      try {
        const tool = folded(event.toolName);
        if (tool === 'message') return await holdMessage(event, context);
        if (!settings.gatedTools.has(tool) || settings.isExempt(context.agentId)) return undefined;
        return await gateCall(tool, event, context);
      } catch (error) {
        return block(messageOf(error));
      }
    },
    async after(event: ToolEvent): Promise<void> {
      const call = callOf(event);
      backstop.endCall(call);
      const finish = running.get(call);
      running.delete(call);
      await finish?.(event.error && TOOL_FAILED);
    },
  };
}

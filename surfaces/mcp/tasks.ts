// A server may answer a tool call with a task, which means only that the tool has started. This follows each task to its
// end. The Tasks extension puts a task's fields in the result itself; revision 2025-11-25 nests them under `task`.
import { randomUUID } from 'node:crypto';
import { MINUTE, SECOND } from '../../shared/limits.ts';
import { type Cleared, TOOL_FAILED } from '../client/tool-gate.ts';
import { isObject, type Message, RPC_ERRORS } from './json-rpc.ts';

const STATUS_NOTIFICATIONS: unknown[] = ['notifications/tasks', 'notifications/tasks/status'];

export interface CallEnd {
  call: Cleared;
  failure: string | undefined;
}

interface Followed {
  call: Cleared;
  /** The revision and capabilities of the call, which every later request about its task must repeat. */
  meta: Record<string, unknown> | undefined;
  renewAt: number;
  nextPoll?: NodeJS.Timeout;
}

/** The task that a `tools/call` result announces, if it does. */
export function taskIn(result: Message['result']): Record<string, unknown> | undefined {
  const task = result?.resultType === 'task' ? result : result?.task;
  return isObject(task) && typeof task.taskId === 'string' ? task : undefined;
}

/**
 * `ask` sends the server a request of the proxy's own, whose answer must come back through `observe`. `renewClaim` keeps
 * the call of a task that is known to be alive from showing as unconfirmed.
 */
export function followTasks(ask: (request: Message) => void, renewClaim: (call: Cleared) => void) {
  const tasks = new Map<unknown, Followed>();

  function finish(taskId: unknown, failure: string | undefined): CallEnd | undefined {
    const followed = tasks.get(taskId);
    clearTimeout(followed?.nextPoll);
    tasks.delete(taskId);
    return followed && { call: followed.call, failure };
  }

  /** The client normally polls. The proxy asks only after two intervals without news, in case the client has stopped. */
  function schedulePoll(followed: Followed, { taskId, pollIntervalMs, pollInterval }: Record<string, unknown>): void {
    const intervalMs = Math.min(Math.max(Number(pollIntervalMs ?? pollInterval) || 5 * SECOND, 100), MINUTE);
    const params = { taskId, _meta: followed.meta };
    clearTimeout(followed.nextPoll);
    followed.nextPoll = setTimeout(() => {
      ask({ jsonrpc: '2.0', id: `ethos-${randomUUID()}`, method: 'tasks/get', params });
    }, 2 * intervalMs).unref();
  }

  function update(task: Record<string, unknown>): CallEnd | undefined {
    const { taskId, status, result } = task;
    if (status === 'completed') return finish(taskId, Object(result).isError ? TOOL_FAILED : undefined);
    if (status === 'failed') return finish(taskId, TOOL_FAILED);
    if (status === 'cancelled') return finish(taskId, 'its task was cancelled after it had started');
    const followed = tasks.get(taskId);
    if (!followed) return undefined;
    schedulePoll(followed, task);
    if (status !== undefined && Date.now() >= followed.renewAt) {
      followed.renewAt = Date.now() + MINUTE;
      renewClaim(followed.call);
    }
    return undefined;
  }

  return {
    start(call: Cleared, request: Message, task: Record<string, unknown>): CallEnd | undefined {
      const { progressToken: _token, ...meta } = Object(request.params?._meta);
      tasks.set(task.taskId, { call, renewAt: 0, meta: Object.keys(meta).length > 0 ? meta : undefined });
      return update(task);
    },
    /** Takes a notification, or an answer with its request. Returns the call that it ends, if any. */
    observe({ method, params, result, error }: Message, request?: Message): CallEnd | undefined {
      if (STATUS_NOTIFICATIONS.includes(method) && isObject(params)) return update(params);
      const taskId = request?.params?.taskId;
      if (request?.method === 'tasks/result' && result) return finish(taskId, result.isError ? TOOL_FAILED : undefined);
      if (request?.method !== 'tasks/get' && request?.method !== 'tasks/cancel') return undefined;
      // "Invalid params" means that the server has forgotten the task, so its outcome stays unknown.
      if (request.method === 'tasks/get' && error?.code === RPC_ERRORS.invalidParams) {
        clearTimeout(tasks.get(taskId)?.nextPoll);
        return undefined;
      }
      return update({ ...result, taskId });
    },
    callOf: (taskId: unknown) => tasks.get(taskId)?.call,
    calls: () => [...tasks.values()].map(({ call }) => call),
  };
}

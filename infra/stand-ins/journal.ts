import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault, FaultScript, SeenPost, SeenRequest, StandIn } from './stand-in.ts';

type Observed = Omit<StandIn, 'url' | 'stopListening' | 'resumeListening' | 'close'>;

export interface Journal {
  observed: Observed;
  /** Records the request, and returns the fault that it is to meet. */
  admit(request: SeenRequest): Fault | undefined;
  store(
    request: SeenRequest,
    post: Omit<SeenPost, 'token' | 'chatId' | 'time' | 'request'> & { chatId?: string },
  ): SeenPost;
  remove(post: SeenPost): void;
}

/** What a stand-in has seen, and the faults scripted for it. */
export function openJournal(): Journal {
  const posts: SeenPost[] = [];
  const requests: SeenRequest[] = [];
  const events = new EventEmitter().setMaxListeners(0);
  const queued: { fault: Fault; method: string | undefined }[] = [];
  let script: FaultScript | undefined;

  function next<Seen>(event: string, matches: (seen: Seen) => boolean = () => true): Promise<Seen> {
    return new Promise((resolve) => {
      events.on(event, function check(seen: Seen) {
        if (!matches(seen)) return;
        events.off(event, check);
        resolve(seen);
      });
    });
  }

  return {
    observed: {
      posts,
      requests,
      nextPost: (matches) => next('post', matches),
      nextRequest: (matches) => next('request', matches),
      async waitForPosts(count) {
        if (posts.length < count) await next('post', () => posts.length >= count);
        return posts;
      },
      onPost: (listener) => void events.on('post', listener),
      failNext: (fault, method) => void queued.push({ fault, method }),
      failWith(replacement) {
        script = replacement;
      },
    },
    admit(request) {
      requests.push(request);
      events.emit('request', request);
      const index = queued.findIndex(({ method }) => (method ? method === request.method : request.posting));
      return index < 0 ? script?.(request) : queued.splice(index, 1)[0]?.fault;
    },
    remove: (post) => void posts.splice(posts.indexOf(post), 1),
    store(request, fields) {
      const post = { token: request.token, chatId: request.chatId, time: Date.now(), request, ...fields };
      posts.push(post);
      events.emit('post', post);
      return post;
    },
  };
}

export function delayOf({ ms, until }: { ms?: number; until?: Promise<unknown> }): Promise<unknown> {
  return until ?? sleep(ms, undefined, { ref: false });
}

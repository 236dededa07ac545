// Asks the platform about chats. Titles are fetched in the background, and no post waits for one. Only a post that may
// involve an @name waits for an answer, since its order, its pauses and its trust depend on which chat has that name.
import { linkAlias, stopSeeking } from '../../queues/aliases.ts';
import { markLookedUp, nextToLookUp, saveTitle } from '../../queues/chats.ts';
import type { Claim } from '../../queues/ledger.ts';
import { clip, destinationOf } from '../../shared/describe.ts';
import { messageOf } from '../../shared/errors.ts';
import type { RecheckFailure } from '../../shared/gate/recheck.ts';
import { listedTargets } from '../../shared/model/destinations.ts';
import { canonicalTarget, isAlias } from '../../shared/model/target.ts';
import { revealLine } from '../../shared/text/invisible.ts';
import { abortableSleep } from '../abortable-sleep.ts';
import { withDeadline } from '../deadline.ts';
import type { ChatLookUp } from '../platforms/adapter.ts';
import type { Publisher } from './publisher.ts';

const JOINING = "joining the posts to the chat's @name and to its id";
const TITLE_LENGTH = 64;
/** After a look-up that may work next time, the chat is left alone for this many turns. */
const TURNS_AFTER_FAILURE = 30;

/** Whoever runs the chat writes its title. It is kept to one short line, which cannot close the quotes around it. */
const tamed = (title: string) =>
  clip(revealLine(title.toWellFormed().replace(/\s+/g, ' ').replace(/[“”]/g, '"').trim()), TITLE_LENGTH);

async function lookUp(
  { adapter, bot, store }: Publisher,
  chatId: string,
  stop?: AbortSignal,
): Promise<ChatLookUp | undefined> {
  const targetOf = (chat: string) => canonicalTarget(destinationOf({ platform: bot.platform, chatId: chat }));
  const { platformCallMs, titleMs, lookUpMs } = store.windows;
  const asked = targetOf(chatId);
  const found = await withDeadline(platformCallMs, (signal) =>
    adapter.lookUp?.(chatId, stop ? AbortSignal.any([signal, stop]) : signal),
  );
  if (found?.kind !== 'found') {
    await markLookedUp(store, [asked], 'failed', found?.kind === 'not_sent' ? TURNS_AFTER_FAILURE * lookUpMs : titleMs);
    if (found?.kind === 'refused' && isAlias(asked)) await stopSeeking(store, asked);
    return found;
  }
  const target = targetOf(found.id ?? chatId);
  const names = new Set([asked, ...(found.aliases ?? []).map(targetOf)]);
  if (typeof found.title === 'string') await saveTitle(store, target, tamed(found.title));
  for (const alias of [...names].filter(isAlias)) {
    if (!(await linkAlias(store, { alias, target }))) return { kind: 'not_sent', cause: JOINING };
  }
  await markLookedUp(store, [target, ...names], 'found', titleMs);
  return found;
}

/** Looks up one chat a turn, which stays within every platform's limits, until the publisher stops. */
export async function refreshTitles(publisher: Publisher): Promise<void> {
  const { adapter, bot, config, log, stopping, store } = publisher;
  while (adapter.lookUp) {
    await abortableSleep(store.windows.lookUpMs, stopping);
    if (stopping.aborted) return;
    try {
      const current = config.current();
      const listed = (current.bots.get(bot.key)?.speaksFor ?? [])
        .flatMap((personality) => listedTargets(current, personality))
        .flatMap(({ to }) => (to.startsWith(`${bot.platform}:`) ? canonicalTarget(to) : []));
      const target = await nextToLookUp(store, bot.key, listed);
      const found = target && (await lookUp(publisher, target.slice(bot.platform.length + 1), stopping));
      if (found && found.kind !== 'found') log.debug({ to: target, cause: found.cause }, 'no title');
    } catch (error) {
      log.debug({ cause: messageOf(error) }, 'no title');
    }
  }
}

/** A post to an @name goes only to the chat that had the name when it was drafted, or when the name was first looked up. */
export async function checkAlias(publisher: Publisher, claim: Claim): Promise<RecheckFailure | undefined> {
  const { action } = claim.item;
  if (action.kind === 'tool') return undefined;
  const isByAlias = isAlias(`${action.platform}:${action.chat}`);
  if (!isByAlias && !claim.mayHaveAlias) return undefined;
  const found = await lookUp(publisher, action.chat);
  if (!found) return undefined;
  if (found.kind === 'not_sent') return { kind: 'defer', cause: found.cause, retryAfterMs: found.retryAfterMs };
  // If the look-up moved any posts into this lane, that ended the claim, and the lane's head is claimed anew.
  if (!isByAlias) return undefined;
  if (found.kind === 'refused') return { kind: 'fail', cause: found.cause };

  const storedUnder = action.canonicalChat ?? action.chat;
  if (storedUnder.startsWith('@')) {
    return { kind: 'defer', cause: JOINING, retryAfterMs: 0 };
  }
  if (storedUnder === found.id) return undefined;
  const cause = `${action.chat} was the chat ${storedUnder} when this was drafted, and is now ${found.id}.`;
  return { kind: 'fail', cause: `${cause} If the post is meant for that chat, propose it again.` };
}

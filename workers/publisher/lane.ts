// Delivery. One claim makes at most one platform call, for one part, so every call has had every check.
import type { AttemptTerms, Claim, Lane, OpenAttempt, Turn } from '../../queues/ledger.ts';
import { destinationOf } from '../../shared/describe.ts';
import { envelopeOf } from '../../shared/model/flat-item.ts';
import type { Outcome } from '../../shared/model/outcome.ts';
import type { Prepared, StoredItem } from '../../shared/model/stored-item.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { hasOwnerToTell } from '../notifier/recipients.ts';
import { checkClaim } from './checks.ts';
import { fileReader, withUploadDeadline } from './files.ts';
import type { Publisher } from './publisher.ts';

const ASK_AGAIN = { waitMs: 0 };

function botGapMs({ bot, config }: Publisher): number {
  return config.current().delivery.pacing ? FACTS[bot.platform].botGapMs : 0;
}

export async function drainLane(publisher: Publisher, chat: string): Promise<{ againInMs: number } | undefined> {
  const lane = { bot: publisher.bot.key, chat };
  let turn: Turn = ASK_AGAIN;
  while (turn) {
    if (!('waitMs' in turn)) turn = await deliver(publisher, turn, lane);
    else if (turn.waitMs > 0 || publisher.stopping.aborted) return { againInMs: turn.waitMs };
    else turn = await publisher.ledger.claimNext(lane, botGapMs(publisher));
  }
}

async function deliver(publisher: Publisher, claim: Claim, lane: Lane): Promise<Turn> {
  const { ledger, log } = publisher;
  const { item } = claim;
  const checked = await checkClaim(publisher, claim);
  if (checked.kind !== 'ready') {
    if (checked.cause !== item.delivery?.delayReason) log.warn({ item: item.id, cause: checked.cause }, 'not sent');
    await ledger.refuse(claim, checked);
    return ASK_AGAIN;
  }
  const { prepared } = checked;
  const attempt = await ledger.begin(claim, { ...termsFor(publisher, item, lane.chat), prepared });
  if (!attempt) return ASK_AGAIN;
  const outcome = await call(publisher, item, attempt, prepared);
  const next = await ledger.settle(attempt, outcome, lane, botGapMs(publisher));
  announce(publisher, item, outcome);
  return next;
}

async function call(
  { adapter, store, giveUp }: Publisher,
  item: StoredItem,
  attempt: OpenAttempt,
  prepared: Prepared | undefined,
): Promise<Outcome> {
  if ('veto' in attempt) return { kind: 'not_sent', cause: attempt.veto };
  // A host that was frozen since the store vouched for its claim may have lost it.
  if (Date.now() - attempt.checkedAt > store.windows.hostLiveMs) {
    return { kind: 'not_sent', cause: 'the host was too slow to make the call, and did not make it' };
  }
  // A replay gets no extra time for its files, since it must arrive while the platform remembers the first attempt.
  const carried = prepared?.uploads || item.delivery?.doubt?.resend === 'replay' ? undefined : attempt.post.files;
  const context = { readFile: fileReader(store), prepared };
  return withUploadDeadline(store, carried, giveUp, (signal) => adapter.send(attempt.post, signal, context));
}

function termsFor(
  { bot, config: source, roster }: Publisher,
  { card, personality }: StoredItem,
  chat: string,
): AttemptTerms {
  const config = source.current();
  const rates = config.delivery.pacing ? FACTS[bot.platform].chatRates(chat) : [];
  const canTell = card || hasOwnerToTell(config, roster.current(), personality);
  return {
    redelivery: config.delivery.unconfirmed === 'hold' ? 'never' : canTell ? 'told' : 'untold',
    rates: rates.length > 0 ? rates : undefined,
  };
}

function announce({ bot, host, log }: Publisher, item: StoredItem, outcome: Outcome): void {
  const { parts } = item.content;
  const about = {
    item: item.id,
    to: destinationOf(envelopeOf(item)),
    part: parts > 1 ? `${item.delivery?.claim?.part}/${parts}` : undefined,
  };
  switch (outcome.kind) {
    case 'sent':
      host.notice(`token:${bot.key}`);
      log.info(about, 'sent');
      break;
    case 'not_sent':
      if (outcome.badToken) host.notice(`token:${bot.key}`, { botKey: bot.key, message: outcome.cause });
      log.warn({ ...about, cause: outcome.cause }, 'not sent; will retry');
      break;
    case 'refused':
      log.warn({ ...about, cause: outcome.cause }, 'refused by the platform');
      break;
    case 'unknown':
      log.warn({ ...about, cause: outcome.cause }, 'unconfirmed: it may have been sent');
      break;
  }
}

// Delivery. One claim makes at most one platform call, for one part, so every call has had every check.
import type { Claim, Ledger, OpenAttempt, Redelivery } from '../../queues/ledger.ts';
import { policyInForce } from '../../queues/policy.ts';
import type { Config, HeldBot } from '../../shared/config/config.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Outcome } from '../../shared/outcome.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { type Objection, recheck } from '../../shared/recheck.ts';
import { splitText } from '../../shared/text/split.ts';
import { withDeadline } from '../deadline.ts';
import { messengersFor, recipientsOf } from '../notifier/recipients.ts';
import type { Adapter, Post } from '../platforms/adapter.ts';
import type { WorkerContext } from '../role.ts';
import { readBackBeforeResend } from './read-back.ts';

export interface Publisher extends WorkerContext {
  bot: HeldBot;
  adapter: Adapter;
  ledger: Ledger;
  stopping: AbortSignal;
  startedAt: number;
}

export async function drainLane(publisher: Publisher, chat: string): Promise<{ againInMs: number } | undefined> {
  const { bot, config, ledger, stopping } = publisher;
  while (!stopping.aborted) {
    const botGapMs = config.current().delivery.pacing ? FACTS[bot.platform].botGapMs : 0;
    const claim = await ledger.claimNext({ bot: bot.key, chat }, botGapMs);
    if (!claim) return;
    if (!('waitMs' in claim)) {
      if ((await deliver(publisher, claim)) === 'lane is empty') return;
    } else if (claim.waitMs > 0) return { againInMs: claim.waitMs };
  }
  return { againInMs: 0 };
}

async function deliver(publisher: Publisher, claim: Claim): Promise<'lane is empty' | undefined> {
  const { bot, config, ledger, log } = publisher;
  const { item, part } = claim;
  const facts = FACTS[bot.platform];
  const parts = splitText(claim.text ?? '', facts);
  const { id: itemId, revision, chatId, threadId, subject } = item;
  const post = { itemId, revision, part, chatId, threadId, subject, text: parts[part - 1] ?? '' };

  // Nothing has been sent under this claim, so an exception here only means "not yet".
  const objection = await objectionTo(publisher, claim, post).catch(
    (error): Objection => ({ kind: 'defer', cause: messageOf(error) }),
  );
  if (objection) {
    if (objection.cause !== item.delayReason) log.warn({ item: itemId, cause: objection.cause }, 'not sent');
    await ledger.refuse(claim, objection);
    return;
  }
  const attempt = await ledger.begin(claim, parts.length, redeliveryFor(config.current(), claim));
  if (!attempt) return;
  const outcome = await call(publisher, attempt, post);
  const { more } = await ledger.settle(
    attempt,
    outcome,
    config.current().delivery.pacing ? facts.chatRates(chatId) : [],
  );
  announce(publisher, post, parts.length, outcome);
  return more ? undefined : 'lane is empty';
}

function redeliveryFor(config: Config, { item }: Claim): Redelivery {
  if (config.delivery.unconfirmed === 'hold') return 'never';
  const contacts = recipientsOf(config).filter(
    (contact) => contact.isOwner && messengersFor(config, contact).length > 0,
  );
  return item.cardBot || contacts.length > 0 ? 'told' : 'untold';
}

async function objectionTo(publisher: Publisher, claim: Claim, post: Post): Promise<Objection | undefined> {
  const { adapter, config, host, store } = publisher;
  const check = async () => {
    const policy =
      claim.item.approvedBy === 'policy' ? await policyInForce(publisher, claim.item.personalityId) : undefined;
    return recheck(claim, { config: config.current(), policy, site: host.site });
  };
  // An answer that a person gave while this host was down may still be on its way from their chat.
  if (claim.item.resend === 'redelivery' && Date.now() < publisher.startedAt + store.windows.owedMs) {
    return { kind: 'defer', cause: 'waiting for answers given while the gateway was down' };
  }
  const checked = config.current();
  const objection = (await check()) ?? (await readBackBeforeResend(publisher, claim, post));
  if (objection) return objection;

  const refusal =
    adapter.objection &&
    (await withDeadline(store.windows.platformCallMs, (signal) => adapter.objection?.(post, signal)));
  if (refusal?.kind === 'refused') return { kind: 'fail', cause: refusal.cause };
  if (refusal) return { kind: 'defer', cause: refusal.cause, retryAfterMs: refusal.retryAfterMs };
  // The files may have changed while the platform was being asked.
  return config.current() === checked ? undefined : check();
}

async function call({ adapter, store }: Publisher, attempt: OpenAttempt, post: Post): Promise<Outcome> {
  if (attempt.veto) return { kind: 'not_sent', cause: attempt.veto };
  // A host that was frozen since the store vouched for its claim may have lost it.
  if (Date.now() - attempt.checkedAt > store.windows.hostLiveMs) {
    return { kind: 'not_sent', cause: 'the host was too slow to make the call, and did not make it' };
  }
  return withDeadline(store.windows.platformCallMs, (signal) => adapter.send(post, signal));
}

function announce({ bot, host, log }: Publisher, post: Post, parts: number, outcome: Outcome): void {
  const about = {
    item: post.itemId,
    to: `${bot.platform}:${post.chatId}`,
    part: parts > 1 ? `${post.part}/${parts}` : undefined,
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

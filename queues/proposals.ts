// What messages and tool calls share on their way into the store.
import { randomUUID } from 'node:crypto';
import { CARD_PLATFORMS, cardBotFor, ownerOf } from '../shared/approvers.ts';
import type { Config } from '../shared/config/config.ts';
import { sha256 } from '../shared/content-hash.ts';
import { gatewayNotActive, OutboxError } from '../shared/errors.ts';
import { SECOND } from '../shared/limits.ts';
import { envelopeOf } from '../shared/model/flat-item.ts';
import type { NewRevision } from '../shared/model/revision.ts';
import { type StoredItem, unlessEmpty } from '../shared/model/stored-item.ts';
import { actorOf } from '../shared/principal.ts';
import { FILE_JUST_DROPPED } from './files/stored-file.ts';
import type { Request } from './outbox.ts';
import { RulesChanged, type Ruling } from './rules/ruling.ts';

export type NewItem = Pick<
  StoredItem,
  'id' | 'personality' | 'action' | 'content' | 'gate' | 'agent' | 'card' | 'groupId'
>;

/** One destination of a draft, ready to store. */
export interface Draft {
  item: NewItem;
  revision: NewRevision['revision'];
  mayBeTrusted?: boolean;
}

type Stored = [StoredItem, ...StoredItem[]];

export interface Idempotency {
  key: string;
  fingerprint: string;
  /** In place of the usual `idempotencyMs`. */
  lifeMs?: number;
}

type Answer =
  | { items: Stored; refusal?: undefined }
  | { refusal: 'rules_changed' | 'key_reused' | 'pruned' | 'too_many' | 'no_file' }
  | { refusal: 'amended'; original: string; by?: string }
  | { refusal: 'no_host'; bot: string }
  | { refusal: 'rejected'; rejection: { id: string; reason: string } };

/** A key belongs to one personality, and stands for one request. */
export function idempotencyOf(
  personality: string,
  key: string | undefined,
  request: object,
  lifeMs?: number,
): Idempotency | undefined {
  if (key === undefined) return undefined;
  const fields = Object.entries(request).filter(([, value]) => value !== undefined);
  const fingerprint = sha256(JSON.stringify(fields.sort(([a], [b]) => (a < b ? -1 : 1))));
  return { key: sha256(`${personality}\n${key}`).slice(0, 32), fingerprint: fingerprint.slice(0, 32), lifeMs };
}

export function shorterDeadline(seconds: number | undefined, windowMs: number): number | undefined {
  if (seconds === undefined) return undefined;
  if (seconds * SECOND <= windowMs) return seconds * SECOND;
  throw new OutboxError('INVALID_INPUT', `expiresInSeconds can only shorten the wait: at most ${windowMs / SECOND}.`);
}

export function noLiveHost(botKey: string): OutboxError {
  const fix = `No live host holds the bot "${botKey}": start it with \`ethos gateway start\`.`;
  return gatewayNotActive(`Nothing was queued or sent. ${fix}`);
}

export function recentlyRejected({ id, reason }: { id: string; reason: string }): OutboxError {
  const advice = 'Nothing was queued. Do not propose it again unchanged.';
  return new OutboxError(
    'RECENTLY_REJECTED',
    `A person rejected exactly this in the last 24 hours (${id}): ${reason}. ${advice}`,
  );
}

function itemsOf(answer: Answer, config: Config): Stored {
  switch (answer.refusal) {
    case undefined:
      return answer.items;
    case 'rules_changed':
      throw new RulesChanged();
    case 'key_reused':
      throw new OutboxError(
        'CONFLICT',
        'This Idempotency-Key was already used for another request. Nothing was queued.',
      );
    case 'pruned':
      throw new OutboxError(
        'CONFLICT',
        'This Idempotency-Key was used for an item that has finished and been pruned. Nothing was queued.',
      );
    case 'rejected':
      throw recentlyRejected(answer.rejection);
    case 'amended': {
      const why = answer.by
        ? `already has an open amendment, ${answer.by}. Edit or reject that one, or wait until it has gone out`
        : 'has just changed. Read it again';
      throw new OutboxError('CONFLICT', `${answer.original} ${why}. Nothing was queued.`);
    }
    case 'no_file':
      throw new OutboxError('NOT_FOUND', FILE_JUST_DROPPED);
    case 'no_host':
      throw noLiveHost(answer.bot);
    case 'too_many': {
      const limit = `${config.limits.pendingPerPersonality} drafts and direct sends of this personality are already waiting (limits.pendingPerPersonality)`;
      throw new OutboxError('TOO_MANY_PENDING', `${limit}. Nothing was queued; some have to be decided or sent first.`);
    }
  }
}

/** Both ends of a UUID are random, and Node draws those from a buffer, which `randomBytes` does not. */
function newItemId(): string {
  const uuid = randomUUID();
  return `obx_${uuid.slice(0, 8)}${uuid.slice(-8)}`;
}

/** Gives a draft its id, and says who is asked about it. */
export function newItem(config: Config, draft: Omit<NewItem, 'id' | 'card'>): NewItem {
  const envelope = envelopeOf(draft);
  const cardBot = cardBotFor(config, envelope);
  const forPeople = cardBot ? undefined : cardBotFor(config, envelope, CARD_PLATFORMS);
  return {
    ...draft,
    id: newItemId(),
    gate: { ...draft.gate, owner: ownerOf(config, envelope) },
    agent: draft.agent && unlessEmpty(draft.agent),
    card: cardBot ? { bot: cardBot } : forPeople ? { bot: forPeople, ifPeople: true } : undefined,
  };
}

export interface Terms {
  /** Claims an ungated tool call in the same write. */
  claimToken?: string | undefined;
  ruling?: Ruling;
  fromTool?: boolean;
  /** Store it even if the same was lately rejected or edited away. */
  despiteRejection?: true | undefined;
  idempotency: Idempotency | undefined;
  expiresInMs: number | undefined;
  /** The policy to remember, when the personality's file turns the gate on. */
  gateSeen?: string | undefined;
}

/** Stores an item for each destination, or none. */
export async function storeProposal(request: Request, drafts: Draft[], terms: Terms): Promise<Stored> {
  const config = request.config.current();
  const args = {
    ...terms,
    drafts: drafts.map(({ item, mayBeTrusted }) => ({ item, mayBeTrusted })),
    actor: actorOf(request.principal),
    pendingLimit: config.limits.pendingPerPersonality,
    trustedSendsPerHour: config.limits.trustedSendsPerHour,
  };
  const revisions = drafts.map(({ revision }) => revision);
  return itemsOf(await request.store.commit<Answer>('propose', args, revisions), config);
}

/** The items that an earlier request with this key made, if there was one. */
export async function recallProposal(request: Request, idempotency: Idempotency): Promise<Stored | undefined> {
  return itemsOf(await request.store.query<Answer>('recall', { idempotency }), request.config.current());
}

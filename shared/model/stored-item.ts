// An item as Redis holds it, in store format 2. The Lua reads and writes exactly these fields, and leaves out what is
// absent. A stage's fields live and die together: voiding an approval is `item.approval = nil`. Times are epoch
// milliseconds on Redis's clock.

import type { Platform } from '../platforms/platform.ts';
import type { Rate } from '../platforms/platform-facts.ts';
import type { AmendmentEntry, Amends } from './amendment.ts';
import type { Attempt, Item, Review, Rule } from './item.ts';
import type { State } from './life-cycle.ts';
import type { Quorum, Vote } from './person.ts';
import type { Source } from './source.ts';
import type { Warning } from './warning.ts';

export interface PostAction {
  kind: 'post';
  bot: string;
  platform: Platform;
  /** As the draft spelt it. */
  chat: string;
  /** What lanes, pauses, repeats and trust go by, where that is not `chat`. For an @name, its chat's id once that is known. */
  canonicalChat?: string;
  /** What the config called the chat when the draft was proposed. */
  name?: string;
  thread?: string;
  /** Set when it changes the messages of a sent post, and posts none. */
  amends?: Amends;
}

export interface ToolAction {
  kind: 'tool';
  tool: string;
  /** Replaces large arguments once the call has finished, if no person was asked. */
  digest?: string;
}

export type Action = PostAction | ToolAction;

/** What lists and rules need of the current revision, so that they need not read its text. */
export interface Content extends Omit<Source, 'text'> {
  hash: string;
  /** What repeats go by, where that is not the hash. */
  repeatKey?: string;
  /** Of a tool call: the fields of its arguments that say whom it goes to. Trust is scoped by them. */
  recipient?: string;
  /** How many calls it takes: one for each message that it makes, or for each change. */
  parts: number;
  warnings?: Warning[];
  /** A person wrote it, over an earlier revision. */
  edited?: true;
  /** Not a warning, since a warning stops a trusted send. */
  looksLikeMarkdown?: true;
  /** The item that posted the same content in the day before this was written. */
  repeats?: Item['repeats'];
}

/** How the gate classed the item, and who is asked about it. */
export interface Gate {
  rule: Rule;
  /** The rule on arguments that decided a tool call. */
  ruleId?: string;
  /** Absent for a third party. */
  destinationClass?: Exclude<Item['destinationClass'], 'third-party'>;
  /** The route version, as the proposing or the last approving host saw it. */
  route?: string;
  /** By site, the route version of each publisher that has voided an approval. */
  objectedRoutes?: Record<string, string>;
  /** Who must approve, where any one approval is not enough; and what a publisher that voided an approval asks for. */
  quorum?: Quorum;
  objectedQuorum?: Quorum;
  /** The personality that reviews it. */
  reviewer?: string;
  owner?: string;
}

/** From when the item comes before a person until it is approved. An item that ends while waiting keeps it. */
export interface Waiting {
  since: number;
  expiresAt: number;
  reminders?: number;
  hold?: Item['hold'];
  changeRequest?: string;
  /** Why an earlier approval stopped counting. */
  voidReason?: string;
  /** Set once a person has been told that its time has passed: to the name of the request that was refused, if any. */
  toldLate?: string;
}

/** Once it is spent or withdrawn it keeps only who gave it and when, and so covers nothing. */
export interface Approval {
  /** Those who voted for it, or `policy`. */
  by: string;
  at: number;
  /** Absent for policy, and for one identity that is linked to nobody. */
  votes?: Vote[];
  /** The only content that may be sent. */
  hash?: string;
  expiresAt?: number;
  /** The route versions that it covers. */
  routes?: string[];
}

/** Present while a part may or may not have been posted. */
export interface Doubt {
  since: number;
  cause: string;
  /** When a card or a notice about it reached a person. */
  toldAt?: number;
  /** When it goes again by itself, if it does. */
  redeliveryAt?: number | 'once told';
  /** A redelivery that had to wait is not tried again before this. */
  notBefore?: number;
  /** Set while the part is queued to go again. */
  resend?: Item['resend'];
}

interface Claimed {
  token?: string;
  host?: string;
  part: number;
  /** The number of its attempt, once that is open. */
  attempt?: number;
  /** What the chat is paced by once the call has ended, however the outcome arrives. */
  rates?: readonly Rate[];
}

/** What was uploaded or looked up at the platform before an attempt opened. Its call and its read-back go by this. */
export interface Prepared {
  /** The platform's id of each of the part's files. */
  uploads?: string[] | undefined;
  /** Where the post lands, by the platform's own ids. */
  chatId?: string | undefined;
  threadId?: string | undefined;
}

/** Begins with each approval. A finished item keeps only what the API shows of it. */
export interface Delivery {
  /** While it waits for its time: the microsecond at which it joins its lane. */
  slot?: string;
  /** Its place in its lane: the microsecond at which it joined. */
  position?: string;
  /** Present while one host, or one run of a tool, has the item. The token fences off every other. */
  claim?: Claimed;
  claimedAt?: number;
  /** How many claims in a row went silent before opening an attempt. */
  interruptions?: number;
  /** After an unknown outcome the part goes again: only by a person, once one has been told, or with nobody to tell. */
  redelivery?: 'never' | 'told' | 'untold';
  doubt?: Doubt;
  /** Why it is not going out just now. */
  delayReason?: string;
  /** Why nothing more is sent until a person decides. */
  stopReason?: string;
  /** From Ethos: when it was sent, where that is not `updatedAt`, and its id in that ledger. */
  sentAt?: number;
  obligationId?: string;
}

export interface StoredItem {
  id: string;
  personality: string;
  state: State;
  /** Goes up each time the item comes before a person anew. */
  round: number;
  revision: number;
  /** Shared by the items of a draft for several destinations. */
  groupId?: string;
  /** The microsecond of its creation, which orders the indexes. */
  order: string;
  /** When its state or round last changed. */
  updatedAt: number;
  action: Action;
  content: Content;
  gate: Gate;
  /** What the agent, or its host, said with the draft. */
  agent?: Pick<Item, 'note' | 'uncertainty' | 'dataClass' | 'eventId' | 'originSessionKey' | 'runId'>;
  /** The agent's own deadline, which no decision extends. */
  deadline?: number;
  review?: Review;

  waiting?: Waiting;
  /** The votes of this round, until there are enough. */
  ballot?: { round: number; action: 'approve' | 'retry' | 'resend'; votes: Vote[] };
  approval?: Approval;
  delivery?: Delivery;

  /** The ledger. An attempt keeps its claim's token until it has a receipt. */
  attempts?: (Attempt & { token?: string; prepared?: Prepared })[];
  /** How many parts of the current revision have landed. */
  partsSent: number;
  /** Its corrections and deletions, oldest first. */
  amendments?: AmendmentEntry[];
  /** The person who last acted on it. */
  decidedBy?: string;
  rejectionReason?: string;
  /** Imported or restored, and not decided on since. */
  restored?: boolean;
  /** The bot that carries its card. It is `due` one from when it first needs a person. */
  card?: {
    bot: string;
    due?: boolean;
    /** Only on its way to the store: the config names no approver, so it has a card only if people are stored. */
    ifPeople?: true;
  };
  /** Its rows in the audit log, less those of its attempts. */
  auditIds?: string[];
}

/** The fields that are not undefined, or nothing if none is, so that an empty group takes no room. */
export function unlessEmpty<Group extends object>(group: Group): Group | undefined {
  return Object.values(group).some((value) => value !== undefined) ? group : undefined;
}

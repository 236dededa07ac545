// The data that a button carries, which is at most 64 characters.
//   obx:<code>:<item>:<revision>[:<round>[:<hash>]]   on a card for one item
//   obx:<code>:<group>:<shown>.<chosen>.<digest>      on a card for several. Each mask has a bit for each place in the group
//   obx:all:<item>, obx:yes:<token>, obx:no:<token>
import type { Seen } from '../../queues/cards/records.ts';
import { sha256 } from '../../shared/content-hash.ts';
import type { Member } from './content.ts';

const DATA_LENGTH = 64;
const HASH_LENGTH = 10;

const ONE = /^obx:([a-z]+):([\w-]{1,56})(?::([1-9]\d{0,8})(?::([2-9]|[1-9]\d{1,8})(?::([0-9a-f]{10}))?)?)?$/;
const SEVERAL = /^obx:([a-z]):(grp_\w{1,32}):([0-9a-z]{1,4})\.([0-9a-z]{1,4})\.([0-9a-f]{10})$/;

export type ItemData = Seen & { kind: 'item'; code: string; hash: string | undefined };

export type GroupData = { kind: 'group'; code: string; id: string; shown: number; chosen: number; digest: string };

type ButtonData =
  | ItemData
  | GroupData
  | { kind: 'reject-all'; id: string }
  | { kind: 'confirmation'; token: string; confirmed: boolean };

/**
 * The round is there for a card whose message was never recorded; data with none stands for the first. A failover can
 * forget an edit and give its number to other words, so every revision but the first is also named by its hash.
 */
export function itemData(code: string, { item, revision, round, stored }: Member): string {
  const parts = ['obx', code, item.id, revision];
  if (round > 1) parts.push(round);
  if (round > 1 && revision > 1) parts.push(stored.hash.slice(0, HASH_LENGTH));
  // An imported item's id may leave no room for the last two.
  while (parts.length > 4 && parts.join(':').length > DATA_LENGTH) parts.pop();
  return parts.join(':');
}

/** Covers exactly what a card shows of each of its items. */
export function digestOf(shown: (Seen & { contentHash: string })[]): string {
  const lines = shown.map(({ id, revision, round, contentHash }) => [id, revision, round, contentHash].join());
  return sha256(lines.join('\n')).slice(0, HASH_LENGTH);
}

export function groupData(code: string, groupId: string, shown: Member[], chosen: Member[]): string {
  const maskOf = (members: Member[]) => members.reduce((mask, { place }) => mask | (1 << place), 0).toString(36);
  const digest = digestOf(shown.map((member) => ({ ...member, contentHash: member.stored.hash })));
  return `obx:${code}:${groupId}:${maskOf(shown)}.${maskOf(chosen)}.${digest}`;
}

export function pickByMask<Element>(group: Element[], mask: number): Element[] {
  return group.filter((_, place) => mask & (1 << place));
}

/** A client can send any data at all, whatever the buttons hold. */
export function readData(data: string): ButtonData | undefined {
  const several = SEVERAL.exec(data);
  if (several) {
    const [, code = '', id = '', shown = '', chosen = '', digest = ''] = several;
    return { kind: 'group', code, id, shown: Number.parseInt(shown, 36), chosen: Number.parseInt(chosen, 36), digest };
  }
  const [, code, id, revision, round = '1', hash] = ONE.exec(data) ?? [];
  if (!code || !id) return undefined;
  if (code === 'all') return { kind: 'reject-all', id };
  if (code === 'yes' || code === 'no') return { kind: 'confirmation', token: id, confirmed: code === 'yes' };
  return revision ? { kind: 'item', code, id, revision: Number(revision), round: Number(round), hash } : undefined;
}

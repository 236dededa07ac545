// What `ethos status`, `ethos doctor` and the pane say of the store's size and backups.
import { fileSize, plural } from './describe.ts';
import type { Storage } from './fleet.ts';
import { DAY } from './limits.ts';

const WARN_DAYS_AHEAD = 30;
const WARN_MEMORY_SHARE = 0.8;
const LEAST_FREE_DISK = 256 * 2 ** 20;
const BACKUP_DAYS = 7;

const PRUNE = 'set retention.days, or run `ethos outbox prune`.';

export interface Concern {
  message: string;
  fix: string;
}

const daysBetween = (from: number, to: number) => Math.floor((to - from) / DAY);

function growthOf({ growthBytesPerDay: growth }: Storage): string {
  if (growth === undefined) return 'growth not measured yet';
  return growth > 0 ? `growing ${fileSize(growth)} a day` : 'not growing';
}

function backupOf({ lastBackupAt }: Storage, now: number): string {
  if (lastBackupAt === undefined) return 'no backup yet';
  const days = daysBetween(lastBackupAt, now);
  return `last backup ${days < 1 ? 'less than a day' : plural(days, 'day')} ago`;
}

export function storageLine(storage: Storage, now: number): string {
  const { bytes, diskBytes, freeDiskBytes } = storage;
  const facts = [
    `${fileSize(bytes)} in memory`,
    diskBytes !== undefined && `${fileSize(diskBytes)} on disk`,
    growthOf(storage),
    freeDiskBytes !== undefined && `${fileSize(freeDiskBytes)} of disk free`,
    backupOf(storage, now),
  ];
  return facts.filter(Boolean).join(', ');
}

/** The end of a sentence, if the store's growth uses up `room` soon. */
function runsOutSoon(room: number, { growthBytesPerDay: growth = 0 }: Storage): string {
  if (growth <= 0 || room <= 0 || room / growth > WARN_DAYS_AHEAD) return '';
  return `, and at this rate runs out in about ${plural(Math.ceil(room / growth), 'day')}`;
}

function memoryConcern(storage: Storage): Concern | undefined {
  const { bytes, limitBytes } = storage;
  if (limitBytes === undefined) return undefined;
  const soon = runsOutSoon(limitBytes - bytes, storage);
  if (!soon && bytes < limitBytes * WARN_MEMORY_SHARE) return undefined;
  return {
    message: `The store uses ${fileSize(bytes)} of its ${fileSize(limitBytes)} of memory${soon}.`,
    fix: `Give Redis more memory, ${PRUNE}`,
  };
}

function diskConcern(storage: Storage): Concern | undefined {
  const { bytes, freeDiskBytes } = storage;
  if (freeDiskBytes === undefined) return undefined;
  // The append-only file doubles before Redis rewrites it, and a rewrite needs room for one more copy.
  const room = freeDiskBytes - Math.max(2 * bytes, LEAST_FREE_DISK);
  const soon = runsOutSoon(room, storage);
  if (!soon && room > 0) return undefined;
  return {
    message: `The store's disk has only ${fileSize(freeDiskBytes)} free${soon}. Nothing is posted once it is full.`,
    fix: `Free some space there, ${PRUNE}`,
  };
}

function backupConcern(storage: Storage, now: number): Concern | undefined {
  // An external Redis that was never exported may be backed up by whoever runs it.
  const isEmbedded = storage.freeDiskBytes !== undefined;
  const since = storage.lastBackupAt ?? (isEmbedded ? storage.measuredSince : undefined);
  if (since === undefined || daysBetween(since, now) < BACKUP_DAYS) return undefined;
  const age = plural(daysBetween(since, now), 'day');
  return {
    message: storage.lastBackupAt ? `The last backup is ${age} old.` : 'The store has never been backed up.',
    fix: 'Run `ethos outbox export <file>`, and keep the file on another disk.',
  };
}

export function storageConcerns(storage: Storage | undefined, now: number): Concern[] {
  if (!storage) return [];
  return [memoryConcern(storage), diskConcern(storage), backupConcern(storage, now)].flatMap((found) => found ?? []);
}

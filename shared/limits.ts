export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const LIMITS = {
  textBytes: 64 * 1024,
  contextBytes: 16 * 1024,
  attachments: 10,
  destinations: 20,
  /** In one decision on several items. */
  decidedAtOnce: 100,
  scheduleDays: 90,
  /** In each of cc and bcc. */
  recipients: 50,
  argumentBytes: 256 * 1024,
  argumentDepth: 32,
  /** In one request. */
  registeredTools: 1000,
  requestBytes: 1024 * 1024,
  /** The body of a request that has no key, such as a platform's webhook. */
  anonymousRequestBytes: 128 * 1024,
  fileBytes: 25 * 1024 * 1024,
  pageItems: 200,
  /** A page of a list ends once its texts and arguments come to this. */
  pageBytes: 1024 * 1024,
  /** A finished ungated call keeps only a digest of arguments that are larger. */
  keptArgumentBytes: 4096,
  waitSeconds: 55,
  /** Notes, reasons and other short free text. */
  noteLength: 1000,
  /** Ids, names and targets. */
  nameLength: 256,
} as const;

/** The name of a key or a personality. */
export const SLUG = /^[\w-][\w.-]{0,127}$/;
export const SLUG_RULE = 'takes up to 128 letters, digits, "_", "-" and "."';

/** Every duration that the rules depend on. Users cannot change them; tests scale them down. */
export const WINDOWS = {
  /** A message waits this long for a person, or in `failed`. */
  waitingMs: 7 * DAY,
  toolCallMs: DAY,
  approvalMs: DAY,
  /** A silent review, claim or unknown attempt is resolved after this long. */
  silenceMs: 10 * MINUTE,
  /** Rejected text stays refused, and unconfirmed text counts as a repeat, for this long. */
  repeatMs: DAY,
  /** A tool's identical direct send within this time is taken for the same request. */
  reissueMs: MINUTE,
  idempotencyMs: 7 * DAY,
  /** Outcomes can be read for at least this long. */
  eventsMs: 30 * DAY,
  /** A webhook is tried for this long. */
  webhookMs: DAY,
  heartbeatMs: 5 * SECOND,
  /** A host counts as holding its bots while its last heartbeat is this recent. */
  hostLiveMs: 15 * SECOND,
  /** A host's claims are resolved once its heartbeat has been gone this long. */
  hostGoneMs: 45 * SECOND,
  /** A host that died and was not restarted is listed for this long. */
  deadHostMs: 7 * DAY,
  platformCallMs: 30 * SECOND,
  reviewMs: 60 * SECOND,
  /** How long a direct send waits for its outcome before it answers "accepted". */
  directWaitMs: 10 * SECOND,
  /** How long a request that has no key may take to send its body. */
  anonymousUploadMs: 5 * SECOND,
  /** How long any other may take; or, for a file, how long it may send nothing. */
  uploadSilenceMs: 30 * SECOND,
  /** A file's bytes are kept this long if no draft takes it, and this long after its last item ends. */
  unattachedFileMs: DAY,
  keptFileMs: 30 * DAY,
  /** A scheduled post that is this late asks a person again. */
  overdueMs: HOUR,
  /** How often due items are looked for, which bounds how late a scheduled post starts. */
  dueCheckMs: 250,
  /** Each bot asks its platform about at most one chat in this time, and asks again once the title is this old. */
  lookUpMs: 2 * SECOND,
  titleMs: HOUR,
  reconcileMs: 2 * SECOND,
  /** A job is added again when its work is still pending after this long. */
  rewakeMs: 15 * SECOND,
  firstBackoffMs: SECOND,
  longestBackoffMs: MINUTE,
  jobLockMs: 10 * SECOND,
  /** A change to the config loosens, fails or voids nothing until the files have stood still this long. */
  configSettleMs: 5 * SECOND,
} as const;

export type Windows = Record<keyof typeof WINDOWS, number>;

/** An item fails once this many hosts in a row have died between claiming it and calling the platform. */
export const MAX_INTERRUPTIONS = 3;

/** How many of a chat's latest message ids the ledger keeps, to tell a read-back where to look. */
export const RECENT_MESSAGE_IDS = 64;

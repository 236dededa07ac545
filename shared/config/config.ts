import type { Quorum } from '../model/person.ts';
import type { Credentials } from '../platforms/facts.ts';
import type { Platform } from '../platforms/platform.ts';
import type { Addressing } from '../platforms/roster.ts';
import { formatTime } from '../time/format.ts';
import { localZone } from '../time/zone.ts';
import type { Problem } from './findings.ts';
import type { Parsed } from './schema.ts';

export type { Credentials };

type Options = Parsed<'main'>;
export type ChannelFilter = NonNullable<Options['channel_filter'][Platform]>;
export type Contact = Options['notify']['owner'][number];

export type Webhook = Parsed<'webhook'>;

export type NamedDestination = Parsed<'destination'>['to'] & { name: string; description?: string | undefined };

interface BotEntry {
  key: string;
  bind: Parsed<'bot'>['bind'];
  /** The bound personality, or every member of the bound team. */
  speaksFor: readonly string[];
  addressing?: Addressing | undefined;
}

/** A bot without credentials is known here and held by another host. `webhook` is then what checks its webhooks. */
export type Bot = {
  [P in Platform]: BotEntry & { platform: P; credentials?: Credentials[P]; webhook?: Partial<Credentials[P]> };
}[Platform];

export type HeldBot<Of extends Platform = Platform> = {
  [P in Of]: BotEntry & { platform: P; credentials: Credentials[P] };
}[Of];

export interface OutboundPolicy {
  /** `unset`: the file says nothing either way. */
  approval: 'on' | 'off' | 'unset';
  /** Absent means every platform. */
  channels?: readonly Platform[];
  reviewer?: string;
  trustLadder: boolean;
  /** The turn's own chat is not exempt. */
  gateOwnChat?: true;
  autoPromoteAfter?: number;
  /** Absent when any one approval is enough. */
  quorum?: Quorum;
}

export const GATED_EVERYWHERE: OutboundPolicy = { approval: 'on', trustLadder: false };

export interface Personality {
  id: string;
  folder: string;
  name?: string;
  description?: string;
  policy: OutboundPolicy;
  /** This process started just after a save, so the file may gate more channels than were read. */
  mayBeCutShort?: boolean;
}

export interface ModelConfig {
  provider: string;
  model: string;
  apiKey?: string;
  baseUrl?: string;
}

/** The readings behind a config whose files changed in the last few seconds. */
export interface Settling {
  latest: Config;
  /** The last reading that stood still. A process that has only just started has none. */
  before?: Config;
  /** There is no `before`, and config.yaml ends in the middle of a line, which may be half of an approver's id. */
  idsMayBeCutShort?: boolean;
}

/** One host's state directory, as it was last read. */
export interface Config extends Omit<Options, 'channel_filter' | 'web'> {
  stateDir: string;
  bots: ReadonlyMap<string, Bot>;
  /** `messaging.json`: the entries of each personality. */
  allowlist: ReadonlyMap<string, readonly string[]>;
  destinations: readonly NamedDestination[];
  /** Only those that have a folder and load. */
  personalities: ReadonlyMap<string, Personality>;
  teams: ReadonlyMap<string, readonly string[]>;
  channelFilter: Options['channel_filter'];
  /** The model that a personality reviews with, if one is configured. */
  modelFor(personality: string): ModelConfig | undefined;
  /** Where outcomes are pushed. */
  webhooks: readonly Webhook[];
  /** `web.url`: where people reach the pane. */
  webUrl?: string;
  /** `auth.oidc`: single sign-on to the pane. */
  oidc?: Parsed<'oidc'>;
  /** Entries that are understood and cannot send, such as a paired WhatsApp device, with what to configure instead. */
  unusable: readonly { platform: Platform; message: string }[];
  /** What is broken. Whatever depends on it is refused or held. */
  problems: readonly Problem[];
  /** What is probably a mistake and stops nothing, such as a model key that cannot be found. Absent when there is none. */
  warnings?: readonly string[];
  /** Set until the files have stood still. The other fields then hold the stricter of its readings. */
  settling?: Settling;
}

export interface ConfigSource {
  current(): Config;
  /** Returns a function that unsubscribes. */
  onChange(listener: (config: Config) => void): () => void;
  close(): void;
}

/** The zone in which cards show and read times. */
export function zoneOf({ timezone }: Config): string {
  return timezone ?? localZone();
}

/** A time as the outbox's own messages give it. */
export const timeIn = (config: Config, at = 0) => formatTime(at, zoneOf(config));

export function isHeld(bot: Bot): bot is HeldBot {
  return bot.credentials !== undefined;
}

export function heldBots(config: Config): HeldBot[] {
  return [...config.bots.values()].filter(isHeld);
}

/** What is broken in the files that the personality's sends depend on, and in the bot's entry if one is given. */
export function problemFor(config: Config, personality: string, botKey?: string): string | undefined {
  return config.problems.find(({ bot, personality: only = personality }) =>
    bot ? botKey !== undefined && bot.key === botKey : only === personality,
  )?.message;
}

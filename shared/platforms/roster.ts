import type { z } from 'zod';
import type { FieldKinds } from '../config/field-kinds.ts';

/** How a platform's bots are listed in config.yaml. */
export interface Roster<Credentials> {
  /** Its entries are `<list>.0.*`, `<list>.1.*` and so on. */
  list: string;
  /** The field that makes this host the bot's holder. */
  secret: keyof Credentials & string;
  /** The field from which the key of a bot with no `id` is derived. */
  keyFrom: keyof Credentials & string;
  /** The fields that a host without `secret` may hold, to serve the platform's webhook. */
  webhook?: readonly (keyof Credentials & string)[];
  /** The keys of an entry, besides `id` and `bind`. Each may hold `${secrets:…}`. */
  credentials(kinds: FieldKinds): z.ZodObject;
}

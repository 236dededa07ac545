import type { z } from 'zod';
import type { FieldKinds } from '../config/field-kinds.ts';

/** What a bot's own entry adds to each of its posts. It is copied into each revision, so it is shown and approved. */
export interface Addressing {
  bcc?: string[] | undefined;
  replyTo?: string | undefined;
}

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
  /** The fields that add to every post's address. A host that takes drafts reads them with or without `secret`. */
  addressing?: readonly (keyof Credentials & keyof Addressing)[];
  /** The keys of an entry, besides `id` and `bind`. Each may hold `${secrets:…}`. */
  credentials(kinds: FieldKinds): z.ZodObject;
}

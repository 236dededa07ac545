// Reads the fields of a payload. Senders write null or "" for what they lack, and numbers for text.
import type { RootContent } from 'mdast';
import { OutboxError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { quoted } from './submission.ts';

const MAX_DEPTH = 24;

/** One JSON object of a payload. A field of the wrong type is refused, by its path. */
export class Fields {
  readonly values: Record<string, unknown>;
  private readonly path: string[];

  constructor(value: unknown, path: string[] = []) {
    this.path = path;
    if (path.length > MAX_DEPTH) throw new OutboxError('INVALID_INPUT', 'The payload nests too deeply.');
    if (typeof value !== 'object' || value === null || Array.isArray(value)) throw this.mistyped([], 'an object');
    this.values = value as Record<string, unknown>;
  }

  private mistyped(key: string[], type: string): OutboxError {
    return new OutboxError('INVALID_INPUT', `${[...this.path, ...key].join('.') || 'The payload'} must be ${type}.`);
  }

  has(key: string): boolean {
    const value = this.values[key] ?? '';
    return value !== '' && value !== false && !(Array.isArray(value) && value.length === 0);
  }

  text(key: string): string {
    const value = this.values[key] ?? '';
    if (typeof value === 'object') throw this.mistyped([key], 'a string');
    const text = String(value);
    if (text.length > LIMITS.textBytes)
      throw new OutboxError('TOO_LARGE', `${key} is over the limit of ${LIMITS.textBytes} bytes (64 KiB).`);
    // Senders that shorten a text can cut an emoji in two.
    return text.toWellFormed().replace(/\r\n?/g, '\n');
  }

  object(key: string): Fields {
    return new Fields(this.has(key) ? this.values[key] : {}, [...this.path, key]);
  }

  /** A list inside the list is read as an object that holds it under `cells`. */
  list(key: string): Fields[] {
    const value = this.has(key) ? this.values[key] : [];
    if (!Array.isArray(value)) throw this.mistyped([key], 'a list');
    return value.map(
      (one, nth) => new Fields(Array.isArray(one) ? { cells: one } : one, [...this.path, `${key}[${nth}]`]),
    );
  }

  /** The names of the fields that are set and not among the known ones, for the approver. */
  unknown(known: string[]): string[] {
    const others = Object.keys(this.values).filter((key) => this.has(key) && !known.includes(key));
    return others.map((key) => `the field ${quoted(key)}`);
  }
}

/** What a payload says. */
export interface Converted {
  blocks: RootContent[];
  notes: string[];
  dropped: string[];
}

/** A post goes out under its bot's own name and picture, so these change nothing that it says. */
export function senderNotes(payload: Fields): string[] {
  const name = payload.text('username');
  const isDecorated = /"(?:\w*icon\w*|avatar_url|(?:accent_)?color)":(?!""|null)/.test(JSON.stringify(payload.values));
  return [
    ...(name ? [`The sender calls itself ${quoted(name)}.`] : []),
    ...(isDecorated ? ['Its icons and colours are not shown.'] : []),
  ];
}

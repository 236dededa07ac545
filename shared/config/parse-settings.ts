// Applies the schema to a file's lines, one key at a time, so that every fault has its own file and line.
import type { z } from 'zod';
import { fail } from './findings.ts';
import type { KeyLine } from './key-lines.ts';
import type { Settings } from './settings.ts';
import { wordOf } from './values.ts';

interface Options {
  /** The text that is checked. By default it is the line's value as typed. */
  textOf?(line: KeyLine): string;
  /** Runs the reading of one key. If it swallows the fault, the key has its default. */
  guard?(read: () => unknown): unknown;
}

export function parseLine<Value>(kind: z.ZodType<Value>, line: KeyLine, text = wordOf(line) ?? ''): Value {
  const { success, data, error } = kind.safeParse(text);
  if (success) return data;
  const cause = error.issues[0]?.message ?? '';
  return fail(line, /^[A-Z]/.test(cause) ? cause : `${line.key} ${cause}`);
}

/** A key that is not set and has no default is left out. So is an optional group, if none of its keys is set. */
export function parseSettings<Group extends z.ZodObject>(
  schema: Group,
  settings: Settings,
  { textOf, guard = (read) => read() }: Options = {},
): z.output<Group> {
  function parse(kind: z.ZodType, key: string): unknown {
    const fields = fieldsOf(kind);
    const unset = kind.safeParse(undefined);
    if (fields) {
      if (unset.success && !keysOf(kind, key).some((inner) => settings.get(inner))) return undefined;
      const values = fields.map(([name, field]) => [name, parse(field, key ? `${key}.${name}` : name)]);
      return Object.fromEntries(values.filter(([, value]) => value !== undefined));
    }
    const line = settings.get(key);
    if (line) return guard(() => parseLine(kind, line, textOf?.(line))) ?? unset.data;
    if (unset.success) return unset.data;
    return fail(
      settings.place,
      `${settings.name} has no ${key}. Add "${settings.name}.${key}: ${kind.description ?? '…'}".`,
    );
  }
  return parse(schema, '') as z.output<Group>;
}

/** The dotted keys of a schema. */
export function keysOf(kind: z.ZodType, key = ''): string[] {
  return fieldsOf(kind)?.flatMap(([name, field]) => keysOf(field, key ? `${key}.${name}` : name)) ?? [key];
}

function fieldsOf(kind: z.ZodType): [string, z.ZodType][] | undefined {
  if (kind.def.type === 'optional') return fieldsOf((kind as z.ZodOptional<z.ZodType>).unwrap());
  return kind.def.type === 'object' ? Object.entries((kind as z.ZodObject).shape) : undefined;
}

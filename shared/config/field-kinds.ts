// The kinds of value that a setting can have. Each is a zod schema that takes the value's text. Its message follows the
// key's name, unless it starts with a capital. None repeats the value: a token may have been pasted on the wrong line.
import type { z as Zod } from 'zod';
import { ID_RULE, isId, listOf } from './values.ts';

const ON = ['true', 'yes', 'on', '1'];
const OFF = ['false', 'no', 'off', '0'];

export type FieldKinds = ReturnType<typeof fieldKinds>;

/** zod is an argument, so that the pane and the commands that never read the config do not load it. */
export function fieldKinds(z: typeof Zod) {
  const text = z.string();
  const url = (scheme: string) =>
    text.refine((value) => new RegExp(`^${scheme}s?://[^\\s/]\\S*$`, 'i').test(value) && URL.canParse(value), {
      error: `must be a URL that starts with ${scheme}:// or ${scheme}s://.`,
      abort: true,
    });
  const oneOf = <const Choice extends string>(choices: Choice[], error: string) =>
    text.toLowerCase().pipe(z.enum(choices, error));
  return {
    z,
    text,
    url,
    httpUrl: url('http'),
    list: text.transform(listOf),
    id: text.refine(isId, `must be one id, made of ${ID_RULE}.`),
    token: text.regex(/^[!-~]+$/, 'holds a space or a character that no token has. Paste it again, by itself.'),
    count: text.regex(/^[1-9]\d{0,8}$/, 'must be a whole number from 1 up, in digits only.').transform(Number),
    onOff: oneOf([...ON, ...OFF], 'is neither on nor off. Did you mean "true" or "false"?').transform((word) =>
      ON.includes(word),
    ),
    choice: <const Choice extends string>(...choices: Choice[]) =>
      oneOf(choices, `has an unknown value. Did you mean "${choices.join('" or "')}"?`),
  };
}

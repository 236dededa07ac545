import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

export const linesOf = (file) => readFileSync(file, 'utf8').trimEnd().split('\n');

export function fileOf(world, name, text) {
  const file = join(world.stateDir, name);
  writeFileSync(file, text);
  return file;
}

/** The answer of a command that must succeed. */
export async function ok(world, args, options) {
  const { json } = await world.ethos([...args, '--json'], options);
  expect(json.error).toBeUndefined();
  return json;
}

/** The message of a command that must fail. */
export async function refusal(world, args, options) {
  const { code, json } = await world.ethos([...args, '--json'], options);
  expect({ code, ok: json.ok }).toEqual({ code: 1, ok: false });
  return json.error.message;
}

export async function backUp(world, name = 'backup.jsonl') {
  return (await ok(world, ['outbox', 'export', join(world.stateDir, name)])).file;
}

import { OutboxError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { isLosslessNumber, mayBeRoundedInteger } from './exact-json.ts';

/**
 * A tool call's arguments as the one text that is shown, hashed and approved: compact, with sorted keys, and with each
 * number in the digits that it came in.
 */
export function canonicalJson(value: unknown): string {
  let json = '';

  // A UTF-16 unit takes at least a byte, so this stops an oversized value long before all of it is read.
  function needRoom(units: number): void {
    if (json.length + units > LIMITS.argumentBytes) throw tooLarge();
  }

  function writeString(text: string): void {
    needRoom(text.length);
    if (!text.isWellFormed()) throw invalid('a string with half of a surrogate pair', 'Send well-formed Unicode');
    json += JSON.stringify(text);
  }

  function writeArray(array: unknown[], depth: number): void {
    json += '[';
    for (const [index, element] of array.entries()) {
      if (index > 0) json += ',';
      write(element, depth);
    }
    json += ']';
  }

  // Written key by key: a sorted copy would lose `__proto__` and put integer keys first.
  function writeObject(object: Record<string, unknown>, depth: number): void {
    const keys = Object.keys(object);
    needRoom(keys.length * '"":0'.length);
    json += '{';
    for (const [index, key] of keys.sort().entries()) {
      if (index > 0) json += ',';
      writeString(key);
      json += ':';
      write(object[key], depth);
    }
    json += '}';
  }

  function write(node: unknown, depth: number): void {
    needRoom(1);
    if (typeof node === 'string') writeString(node);
    else if (isLosslessNumber(node)) json += node.toString();
    // A 64-bit id has already been rounded by the time it is here, and the tool would run on another one.
    else if (typeof node === 'number' && mayBeRoundedInteger(node))
      throw invalid('an integer beyond 2^53, which JavaScript has rounded', 'Send it as a string');
    else if (node === null || typeof node === 'boolean' || Number.isFinite(node)) json += JSON.stringify(node);
    else if (Array.isArray(node)) writeArray(node, deeper(depth));
    else if (isPlainObject(node)) writeObject(node, deeper(depth));
    else throw invalid(`${nameOf(node)}, which JSON cannot carry`, 'Send it as a string, or leave it out');
  }

  write(value, 0);
  if (new TextEncoder().encode(json).length > LIMITS.argumentBytes) throw tooLarge();
  return json;
}

function deeper(depth: number): number {
  if (depth < LIMITS.argumentDepth) return depth + 1;
  throw new OutboxError('TOO_LARGE', `The arguments nest more than ${LIMITS.argumentDepth} levels deep. Flatten them.`);
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

function nameOf(value: unknown): string {
  if (typeof value === 'number' || value === undefined) return String(value);
  return typeof value === 'object' ? 'an instance of a class' : `a ${typeof value}`;
}

function tooLarge(): OutboxError {
  const limit = `${LIMITS.argumentBytes / 1024} KiB`;
  return new OutboxError('TOO_LARGE', `The arguments are over ${limit} as JSON. Pass large content by reference.`);
}

function invalid(what: string, fix: string): OutboxError {
  return new OutboxError('INVALID_INPUT', `The arguments hold ${what}. ${fix}.`);
}

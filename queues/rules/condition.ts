// A rule's condition: a CEL expression over a call's arguments. This file is loaded only once a rule is needed.
import { createContext, Script } from 'node:vm';
import { type ASTNode, Environment } from '@marcbachmann/cel-js';
import { isSafeNumber } from 'lossless-json';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { isLosslessNumber, parseJson } from '../../shared/text/exact-json.ts';

const cel = new Environment({ homogeneousAggregateLiterals: false, enableOptionalTypes: true }).registerVariable(
  'args',
  'dyn',
);

/** How long the conditions of one effect may take over one call. */
const TIME_LIMIT_MS = 100;
/** Linear conditions run with no timer while their length times that of the arguments is under this. */
const UNTIMED_WORK = 2_000_000;
const LINEAR_FUNCTIONS = ['has', 'size', 'startsWith', 'endsWith', 'contains', 'lowerAscii', 'upperAscii', 'trim'];

export interface Condition {
  source: string;
  /** It has no loop, pattern or arithmetic, so each of its steps reads the arguments at most once. */
  isLinear: boolean;
  run(context: { args: unknown }): unknown;
}

/** `error`: the condition failed, ran out of time, or gave something other than true or false. */
export type Match = boolean | { error: string };

function isLinear(node: unknown): boolean {
  if (Array.isArray(node)) return node.every(isLinear);
  const { op, args } = Object(node) as ASTNode;
  if (op === undefined || op === 'value') return true;
  if (op === 'call' || op === 'rcall') return LINEAR_FUNCTIONS.includes(args[0]) && isLinear(args);
  return op !== '+' && op !== '*' && isLinear(args);
}

const firstLine = (error: unknown) => messageOf(error).split('\n')[0] ?? '';

/** Throws if a pattern that is written out in a `matches` is no regular expression. CEL finds that only on a call. */
function checkPatterns(node: unknown): void {
  if (Array.isArray(node)) return void node.map(checkPatterns);
  const { op, args } = Object(node) as ASTNode;
  if (op === undefined || op === 'value') return;
  const pattern = op === 'rcall' && args[0] === 'matches' ? args[2][0] : undefined;
  if (pattern?.op === 'value') new RegExp(String(pattern.args));
  checkPatterns(args);
}

/** As `compile`, for a condition that an admin has just written. */
export function compileNew(source: string): Condition {
  const condition = compile(source);
  try {
    checkPatterns(cel.parse(source).ast);
  } catch (error) {
    throw new OutboxError('INVALID_INPUT', `when: ${firstLine(error)}. \`matches\` takes a JavaScript pattern.`);
  }
  return condition;
}

export function compile(source: string): Condition {
  const { error, type } = cel.check(source);
  if (error || (type !== 'bool' && type !== 'dyn')) {
    const fault = error ? firstLine(error) : `it gives a value of type ${type}, not true or false`;
    throw new OutboxError('INVALID_INPUT', `when: ${fault}. Write CEL over \`args\`, such as \`args.cents <= 5000\`.`);
  }
  const run = cel.parse(source);
  return { source, isLinear: isLinear(run.ast), run };
}

/** Stands for a decimal that no double equals. CEL has no such type, so a condition that reads it fails. */
class InexactNumber {}

/** Whole numbers become CEL's integers, with every digit. Objects become Maps, in which no key is special. */
function celValue(value: unknown): unknown {
  if (typeof value === 'number' || isLosslessNumber(value)) {
    const digits = String(value);
    const whole = /^(-?\d+)(\.0+)?$/.exec(digits)?.[1];
    if (whole) return BigInt(whole);
    return isSafeNumber(digits) ? Number(digits) : new InexactNumber();
  }
  if (Array.isArray(value)) return value.map(celValue);
  if (typeof value !== 'object' || value === null) return value;
  return new Map(Object.entries(value).map(([key, field]) => [key, celValue(field)]));
}

function matchOne({ run }: Condition, args: unknown): Match {
  try {
    const result = run({ args });
    return typeof result === 'boolean' ? result : { error: 'It gave neither true nor false' };
  } catch (error) {
    return { error: firstLine(error) };
  }
}

const timed = { script: new Script('work()'), context: createContext({}) };

/** A script's timeout is the only way in Node to interrupt synchronous code, a regular expression included. */
function withTimeLimit(work: () => void): void {
  try {
    timed.script.runInContext(Object.assign(timed.context, { work }), { timeout: TIME_LIMIT_MS });
  } catch (error) {
    if (Object(error).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
  }
}

/** Reads the arguments once. The function that it returns tries conditions in order, up to the first that holds. */
export function matcherFor(argumentsJson: string): (conditions: Condition[]) => Match[] {
  const args = celValue(parseJson(argumentsJson));
  return (conditions) => {
    const matches: Match[] = [];
    const work = () => {
      for (const condition of conditions) {
        matches.push(matchOne(condition, args));
        if (matches.at(-1) === true) return;
      }
    };
    const length = conditions.reduce((sum, { source }) => sum + source.length, 0);
    if (length * argumentsJson.length < UNTIMED_WORK && conditions.every((one) => one.isLinear)) work();
    else withTimeLimit(work);

    const interrupted = matches.at(-1) !== true && conditions[matches.length];
    if (!interrupted) return matches;
    // The library keeps state in a parsed expression, which the interruption may have left half-written.
    interrupted.run = cel.parse(interrupted.source);
    return [...matches, { error: `It took over ${TIME_LIMIT_MS} ms` }];
  };
}

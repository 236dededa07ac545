// What each operation takes and answers. An input is one flat object: `id` travels in the path, `idempotencyKey` in
// the Idempotency-Key header, and the rest in the query or the body. Unknown fields are refused, so that a misspelt
// `thread` or `revision` is never taken for an absent one.
import type { z } from 'zod';
import { OutboxError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { describeFault } from './input-faults.ts';
import { lenient, lenientForAgents } from './lenient-input.ts';
import { type Operation, ROUTES } from './routes.ts';
import { ACCESS_SCHEMAS } from './schemas/access.ts';
import { DECISION_SCHEMAS } from './schemas/decisions.ts';
import { DRAFT_SCHEMAS } from './schemas/drafts.ts';
import { OPERATING_SCHEMAS } from './schemas/operating.ts';
import { QUERY_SCHEMAS } from './schemas/queries.ts';
import { TOOL_CALL_SCHEMAS } from './schemas/tool-calls.ts';

export const SCHEMAS = {
  ...DRAFT_SCHEMAS,
  ...TOOL_CALL_SCHEMAS,
  ...DECISION_SCHEMAS,
  ...QUERY_SCHEMAS,
  ...OPERATING_SCHEMAS,
  ...ACCESS_SCHEMAS,
} satisfies Record<Operation, { input: z.ZodObject; output: z.ZodObject }>;

export type Input<Name extends Operation> = z.output<(typeof SCHEMAS)[Name]['input']>;
export type Output<Name extends Operation> = z.output<(typeof SCHEMAS)[Name]['output']>;

/** The outbox as one principal sees it: the same whether it is reached through Redis or over HTTP. */
export type OutboxApi = {
  [Name in Operation]: (input: Input<Name>, signal?: AbortSignal) => Promise<Output<Name>>;
};

const PARSERS = new Map<Operation, z.ZodType>();

function parserOf(operation: Operation): z.ZodType {
  const { input } = SCHEMAS[operation];
  const forAgents = !ROUTES[operation].roles.includes('admin');
  const parser = PARSERS.get(operation) ?? (forAgents ? lenientForAgents(input) : lenient(input));
  PARSERS.set(operation, parser);
  return parser;
}

/** Checks an input's shape. Throws INVALID_INPUT, naming each field that is wrong. */
export function parseInput<Name extends Operation>(operation: Name, input: unknown): Input<Name> {
  const parsed = parserOf(operation).safeParse(input, { error: describeFault });
  if (parsed.success) return parsed.data as Input<Name>;
  const faults = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new OutboxError('INVALID_INPUT', faults.join('; ').slice(0, LIMITS.noteLength));
}

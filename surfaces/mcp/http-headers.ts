// The headers of requests to a remote MCP server: the operator's own, and those that the protocol derives from a message.
import { OutboxError } from '../../shared/errors.ts';
import { KEY_SHAPE } from '../../shared/principal.ts';
import { isObject, type Message, revisionOf } from './json-rpc.ts';

/** Reads each `Name: value`, with `${NAME}` taken from the environment, so that no secret is on the command line. */
export function operatorHeaders(given: string[], env: NodeJS.ProcessEnv): Record<string, string> {
  const refuse = (fault: string): never => {
    throw new OutboxError('INVALID_INPUT', `--header ${fault}`);
  };
  const entries = given.map((header) => {
    const expanded = header.replace(
      /\$\{(\w+)\}/g,
      (_, name) => env[name] || refuse(`names ${name}, which is not set.`),
    );
    if (KEY_SHAPE.test(expanded)) refuse("holds a key of the outbox. Give the server's own credential.");
    const [, name, value = ''] = /^([\w-]+):([\t -~]*)$/.exec(expanded) ?? [];
    return [name?.toLowerCase() ?? refuse('takes "Name: value", on one line of ASCII.'), value.trim()];
  });
  return Object.fromEntries(entries);
}

function encode(value: string): string {
  const isPlain = /^[!-~]([\t -~]*[!-~])?$/.test(value) && !/^=\?base64\?.*\?=$/.test(value);
  return isPlain ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

/** The arguments that the tool's schema marks with `x-mcp-header`. */
function mirroredArguments(schema: unknown, value: unknown): [string, string][] {
  const { 'x-mcp-header': name, properties } = Object(schema);
  if (value === undefined || value === null) return [];
  if (typeof name === 'string' && !isObject(value)) return [[`mcp-param-${name}`, encode(String(value))]];
  return Object.entries(Object(properties)).flatMap(([key, field]) => mirroredArguments(field, Object(value)[key]));
}

/** From revision 2026-07-28 on, a request repeats parts of its body in headers, and a server refuses it if they differ. */
export function mirroredHeaders(message: Message, inputSchemas: Map<unknown, unknown>): Record<string, string> {
  const revision = revisionOf(message);
  const { method, params = {} } = message;
  if (typeof revision !== 'string' || !method) return {};
  const name = params.name ?? params.uri ?? params.taskId;
  const schema = method === 'tools/call' ? inputSchemas.get(name) : undefined;
  return {
    'mcp-protocol-version': revision,
    'mcp-method': method,
    ...(typeof name === 'string' && { 'mcp-name': encode(name) }),
    ...Object.fromEntries(mirroredArguments(schema, params.arguments)),
  };
}

import { z } from 'zod';
import { API_PREFIX, carriesBytes, type Operation, ROUTES } from '../../shared/api/routes.ts';
import { SCHEMAS } from '../../shared/api/schemas.ts';
import { auditRowSchema } from '../../shared/audit/row.ts';
import { ERROR_STATUS } from '../../shared/errors.ts';
import { attemptSchema, itemSchema, revisionSchema } from '../../shared/model/item.ts';
import { VERSION } from '../../shared/package-path.ts';
import type { Routes } from './context.ts';

const errorSchema = z.object({ error: z.object({ code: z.enum(Object.keys(ERROR_STATUS)), message: z.string() }) });
const NAMED = {
  Item: itemSchema,
  Revision: revisionSchema,
  Attempt: attemptSchema,
  AuditRow: auditRowSchema,
  Error: errorSchema,
};
const OPERATIONS = Object.keys(ROUTES) as Operation[];

const refTo = (name: string) => `#/components/schemas/${name}`;
const json = (schema: object) => ({ 'application/json': { schema } });
const BYTES = { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } };

function answerSchemas() {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(NAMED)) registry.add(schema, { id });
  for (const operation of OPERATIONS.filter((name) => name !== 'download'))
    registry.add(SCHEMAS[operation].output.extend({}), { id: `${operation}Answer` });
  const { schemas } = z.toJSONSchema(registry, { uri: refTo, io: 'input' });
  return Object.fromEntries(Object.entries(schemas).map(([name, { $id, $schema, ...schema }]) => [name, schema]));
}

function describe(operation: Operation) {
  const { method, roles, summary } = ROUTES[operation];
  const {
    $schema,
    properties = {},
    required = [],
    ...input
  } = z.toJSONSchema(SCHEMAS[operation].input, { io: 'input', unrepresentable: 'any' });
  const { id, idempotencyKey, content: _bytes, ...fields } = properties;
  const inQuery = method === 'GET' || carriesBytes(operation) ? Object.entries(fields) : [];
  const needed = required.filter((name) => name in fields);
  const parameters = [
    ...(id ? [{ name: 'id', in: 'path', required: true, schema: id }] : []),
    ...(idempotencyKey ? [{ name: 'Idempotency-Key', in: 'header', schema: idempotencyKey }] : []),
    ...inQuery.map(([name, schema]) => ({ name, in: 'query', required: needed.includes(name), schema })),
  ];
  return {
    operationId: operation,
    summary,
    description: `Key roles: ${roles.join(', ')}.`,
    parameters,
    ...(method === 'POST' && {
      requestBody: {
        required: true,
        content: operation === 'upload' ? BYTES : json({ ...input, properties: fields, required: needed }),
      },
    }),
    responses: {
      200: {
        description: 'Done',
        content: operation === 'download' ? BYTES : json({ $ref: refTo(`${operation}Answer`) }),
      },
      default: { description: 'Refused', content: json({ $ref: refTo('Error') }) },
    },
  };
}

function openApiDocument() {
  const paths: Record<string, object> = {};
  for (const operation of OPERATIONS) {
    const path = API_PREFIX + ROUTES[operation].path.replace(':id', '{id}');
    paths[path] = { ...paths[path], [ROUTES[operation].method.toLowerCase()]: describe(operation) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'ethos-outbox', version: VERSION },
    security: [{ key: [] }],
    paths,
    components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } }, schemas: answerSchemas() },
  };
}

export const openApiRoute: Routes = (app) => {
  let document: object | undefined;
  app.get('/openapi.json', async () => (document ??= openApiDocument()));
};

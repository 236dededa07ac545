// Keys, intake addresses and people.
import { z } from 'zod';
import { itemSchema } from '../../model/item.ts';
import { KEY_ROLES } from '../../principal.ts';
import { cautions, draft, name, none, slug, TIME_RULE, time } from './fields.ts';

const principal = z.object({
  name: z.string(),
  person: z.string().optional().describe('The id of the person that it is linked to'),
  via: z.string().optional(),
  role: z.enum(KEY_ROLES),
  personalities: z.array(z.string()).optional(),
});

const rights = z.object({ role: z.enum(['approver', 'admin']), personalities: z.array(z.string()).optional() });

const personName = z
  .string()
  .trim()
  .regex(
    /^(?!(policy|agent)$)[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}._'’-]| (?! )){0,63}$/iu,
    'takes up to 64 letters, digits, spaces and . _ - \', and is not "policy" or "agent"',
  );

const voided = z.array(itemSchema).describe('The items that lost a vote');

export const ACCESS_SCHEMAS = {
  keys: {
    input: none,
    output: z.object({
      keys: z.array(
        principal.extend({
          createdAt: z.int(),
          expiresAt: z.int().optional(),
          usedAt: z.int().optional().describe('When it was last used, to the minute'),
        }),
      ),
    }),
  },
  createKey: {
    input: z.strictObject({
      name: slug,
      role: z.enum(KEY_ROLES),
      personalities: z.array(slug).max(200).optional(),
      person: name.optional(),
      expiresInSeconds: z
        .int()
        .min(1)
        .max(100 * 365 * 86_400)
        .optional(),
    }),
    output: z.object({ key: z.string(), warnings: cautions }),
  },
  revokeKey: { input: z.strictObject({ name }), output: z.object({ revoked: z.string(), voided, warnings: cautions }) },
  intakes: {
    input: none,
    output: z.object({
      intakes: z.array(z.object({ name, personality: name, to: z.array(name), bot: draft.bot, createdAt: z.int() })),
    }),
  },
  createIntake: {
    input: z.strictObject({ name: slug, personality: slug, to: draft.to.unwrap(), bot: draft.bot }),
    output: z.object({ path: z.string().describe("Holds the secret. It goes after the gateway's address") }),
  },
  revokeIntake: { input: z.strictObject({ name }), output: z.object({ revoked: z.string() }) },
  people: {
    input: none,
    output: z.object({
      people: z.array(
        rights.extend({ name: z.string(), until: z.int().optional(), ways: z.array(z.string()), createdAt: z.int() }),
      ),
      unlinked: z
        .array(rights.extend({ way: z.string() }))
        .describe('Keys and configured ids that are linked to nobody'),
    }),
  },
  setPerson: {
    input: z.strictObject({
      name: personName,
      role: rights.shape.role.optional().describe('`approver` for a new person'),
      personalities: z.array(slug).max(200).optional().describe('An empty list means all'),
      until: z
        .union([z.literal('never'), time], TIME_RULE)
        .optional()
        .describe('When their access ends'),
      ways: z.array(name).max(20).optional().describe('To add, such as `telegram:5002` or `email:ann@example.com`'),
      unlink: z.array(name).max(20).optional(),
    }),
    output: z.object({ name: z.string(), voided, warnings: cautions }),
  },
  removePerson: {
    input: z.strictObject({ name }),
    output: z.object({ removed: z.string(), voided, warnings: cautions }),
  },
  whoami: { input: none, output: principal },
};

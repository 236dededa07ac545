// Tool calls, and the gates and rules that decide which of them need a person.
import { z } from 'zod';
import { LIMITS } from '../../limits.ts';
import { itemSchema } from '../../model/item.ts';
import { toolRuleSchema } from '../../model/tool-rule.ts';
import { cautions, expiresInSeconds, idempotencyKey, item, name, note, personality, proposal, slug } from './fields.ts';

const claimToken = name
  .min(16)
  .optional()
  .describe('Random, and new for each run of the tool. Only a repeat with the same token is granted the claim again');

const condition = { personality: slug, tool: name, when: note.min(1).describe('A CEL expression over `args`') };
const gate = z.object({ personality: z.string(), tool: z.string(), gated: z.boolean() });

export const TOOL_CALL_SCHEMAS = {
  proposeToolCall: {
    input: z.strictObject({
      tool: name,
      arguments: z
        .unknown()
        .optional()
        .describe(`JSON: at most ${LIMITS.argumentBytes} bytes and ${LIMITS.argumentDepth} levels`),
      runId: name.optional(),
      eventId: name.optional(),
      note: note.optional(),
      expiresInSeconds,
      claim: z.boolean().optional().describe('Claim it in the same request if it is approved'),
      claimToken,
      personality,
      idempotencyKey,
    }),
    output: proposal.extend({ claimed: z.boolean().describe('This request took the approval: run the tool now') }),
  },
  claim: {
    input: z.strictObject({
      id: name,
      claimToken,
      acceptEdits: z
        .boolean()
        .optional()
        .describe("The caller runs the answer's `arguments`. Without this, a call that a person has edited is refused"),
      idempotencyKey,
    }),
    output: proposal.extend({
      arguments: z.unknown().describe('Run the tool with these. A person may have edited them'),
    }),
  },
  result: {
    input: z.strictObject({
      id: name,
      idempotencyKey,
      result: z.unknown().optional().describe('Not stored'),
      error: note.optional().describe('The tool ran and failed with this'),
    }),
    output: item,
  },
  gates: { input: z.strictObject({ personality: name.optional() }), output: z.object({ gates: z.array(gate) }) },
  setGate: {
    input: z.strictObject({ personality: slug, tool: name, gated: z.boolean() }),
    output: gate.extend({ warnings: cautions }),
  },
  registerTools: {
    input: z.strictObject({ tools: z.array(name).min(1).max(LIMITS.registeredTools), personality }),
    output: z.object({ registered: z.int() }),
  },
  rules: {
    input: z.strictObject({ personality: name.optional() }),
    output: z.object({ rules: z.array(toolRuleSchema) }),
  },
  addRule: {
    input: z.strictObject({
      ...condition,
      effect: toolRuleSchema.shape.effect,
      expiresInSeconds: z.int32().positive().optional(),
    }),
    output: z.object({ rule: toolRuleSchema, warnings: cautions }),
  },
  previewRule: {
    input: z.strictObject(condition),
    output: z.object({
      calls: z.array(
        itemSchema.pick({ id: true, state: true, createdAt: true }).extend({
          summary: z.string().describe('The start of its arguments'),
          matches: z.boolean(),
          error: z.string().optional().describe('Why the condition gave no answer'),
        }),
      ),
    }),
  },
  removeRule: { input: z.strictObject({ rule: name.describe('Its id') }), output: z.object({ removed: z.string() }) },
};

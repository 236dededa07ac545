import { z } from 'zod';

export const toolRuleSchema = z.object({
  id: z.string(),
  personality: z.string(),
  tool: z.string(),
  effect: z.enum(['allow', 'deny']),
  when: z.string().describe('A CEL expression over `args`'),
  expiresAt: z.int().optional(),
  by: z.string(),
  at: z.int(),
});

export type ToolRule = z.infer<typeof toolRuleSchema>;

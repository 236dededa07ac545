import { z } from 'zod';
import { itemSchema } from './item.ts';

const OUTCOMES = [
  'approved',
  'held',
  'changes_requested',
  'rejected',
  'cancelled',
  'expired',
  'sent',
  'failed',
  'unconfirmed',
] as const;

export const eventSchema = z.object({
  id: z.string().describe('The id of its audit row, and a cursor'),
  type: z.enum(OUTCOMES.map((outcome) => `item.${outcome}` as const)),
  timestamp: z.int(),
  data: z
    .object({ item: itemSchema, message: z.string() })
    .describe('As the item stands now, which may be past this event'),
});

export type OutboxEvent = z.infer<typeof eventSchema>;

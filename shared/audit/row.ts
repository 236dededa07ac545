import { z } from 'zod';
import { AUDIT_CODES, type AuditCode } from './codes.ts';

/** One row of the audit log. A decision's row is its approval record. No row holds draft text. */
export const auditRowSchema = z.object({
  id: z.string().describe('Its place in the log, and the decision id'),
  at: z.int(),
  code: z.enum(Object.keys(AUDIT_CODES) as [AuditCode]),
  category: z.string(),
  severity: z.string(),
  cause: z.string().describe('What happened, or the reason given'),
  decidedBy: z.string().optional(),
  role: z.string().optional(),
  itemId: z.string().optional(),
  personalityId: z.string().optional(),
  botKey: z.string().optional(),
  platform: z.string().optional(),
  chatId: z.string().optional(),
  threadId: z.string().optional(),
  revision: z.int().optional(),
  contentHash: z.string().optional(),
  state: z.string().optional().describe("The item's state afterwards"),
  operation: z.enum(['deliver-draft', 'call-tool']).optional(),
  eventId: z.string().optional(),
  destinationClass: z.string().optional(),
  dataClass: z.string().optional(),
  routeVersion: z.string().optional(),
  rule: z.string().optional(),
  expiresAt: z.int().optional(),
  owner: z.string().optional(),
  receipt: z.string().optional().describe("The platform's message id, once delivered"),
  via: z.string().optional().describe('The way that the person in `decidedBy` came in'),
  uncertainty: z.string().optional().describe('On a decision: what the agent said that it was unsure of'),
});

export type AuditRow = z.infer<typeof auditRowSchema>;

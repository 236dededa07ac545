import { z } from 'zod';

/** Every kind of audit row. */
export const AUDIT_CODES = {
  'outbox.propose': { category: 'audit.outbox', severity: 'info' },
  'outbox.review': { category: 'audit.outbox', severity: 'info' },
  'outbox.revise': { category: 'audit.outbox', severity: 'info' },
  'outbox.remind': { category: 'audit.outbox', severity: 'info' },
  'outbox.escalate': { category: 'audit.outbox', severity: 'warn' },
  'outbox.expire': { category: 'audit.outbox', severity: 'warn' },
  'outbox.void': { category: 'audit.outbox', severity: 'warn' },
  'outbox.auto': { category: 'audit.outbox', severity: 'info' },
  'outbox.restore': { category: 'audit.outbox', severity: 'warn' },
  'outbox.approve': { category: 'audit.approval', severity: 'info' },
  'outbox.reject': { category: 'audit.approval', severity: 'warn' },
  'outbox.edit': { category: 'audit.approval', severity: 'info' },
  'outbox.revoke': { category: 'audit.approval', severity: 'warn' },
  'outbox.retry': { category: 'audit.approval', severity: 'info' },
  'outbox.hold': { category: 'audit.approval', severity: 'warn' },
  'outbox.request-change': { category: 'audit.approval', severity: 'info' },
  'outbox.resolve': { category: 'audit.approval', severity: 'warn' },
  'outbox.pause': { category: 'audit.approval', severity: 'warn' },
  'outbox.resume': { category: 'audit.approval', severity: 'info' },
  'trust.promote': { category: 'audit.approval', severity: 'warn' },
  'trust.revoke': { category: 'audit.approval', severity: 'info' },
  'delivery.attempt': { category: 'audit.delivery', severity: 'info' },
  'delivery.sent': { category: 'audit.delivery', severity: 'info' },
  'delivery.not_sent': { category: 'audit.delivery', severity: 'warn' },
  'delivery.refused': { category: 'audit.delivery', severity: 'warn' },
  'delivery.unknown': { category: 'audit.delivery', severity: 'warn' },
  'delivery.stopped': { category: 'audit.delivery', severity: 'warn' },
  'admin.gate': { category: 'audit.admin', severity: 'warn' },
  'admin.key': { category: 'audit.admin', severity: 'warn' },
  'admin.prune': { category: 'audit.admin', severity: 'warn' },
} as const;

export type AuditCode = keyof typeof AUDIT_CODES;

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
});

export type AuditRow = z.infer<typeof auditRowSchema>;

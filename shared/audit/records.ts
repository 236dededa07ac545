// The shapes of the chain's records, where they come from outside: an HTTP answer or a line of a file.
import { z } from 'zod';
import type { ChainRecord, End } from './chain.ts';
import { auditRowSchema } from './row.ts';

const chainRowSchema = auditRowSchema.omit({ category: true, severity: true });

export const ROW_FIELDS = chainRowSchema.keyof().options;

export const sealRecordSchema = z.strictObject({
  seal: z.strictObject({
    id: z.string().describe('The last row that it covers'),
    rows: z.int().describe('How many rows the log held by then'),
    head: z.string(),
    marks: z.string().describe("The first 8 hex digits of each row's digest"),
  }),
});

export const endRecordSchema = z.strictObject({
  end: z.strictObject({ rows: z.int(), sealed: z.int(), digest: z.string(), partial: z.boolean().optional() }),
}) satisfies z.ZodType<{ end: End }>;

export const chainRecordSchema = z.union([chainRowSchema, sealRecordSchema]) satisfies z.ZodType<ChainRecord>;

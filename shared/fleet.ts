import { z } from 'zod';
import { STATES } from './model/life-cycle.ts';

const hostSchema = z.object({
  id: z.string(),
  site: z.string().optional().describe('The same for every run from one state directory on one machine'),
  roles: z.array(z.string()),
  bots: z.array(z.string()).describe('The bots it publishes for'),
  url: z.string().optional().describe('Where its API listens, as its own machine reaches it'),
  policyDigest: z.string(),
  notices: z
    .array(z.object({ botKey: z.string().optional(), personality: z.string().optional(), message: z.string() }))
    .describe('What is wrong there: a broken file, a bad token, a polling conflict'),
  startedAt: z.int(),
  seenAt: z.int(),
  live: z.boolean(),
});

/** At most one field is set; none means everything. */
const pauseScopeSchema = z.object({
  personality: z.string().optional(),
  bot: z.string().optional(),
  target: z.string().optional().describe('`platform:chat`'),
});

const pausedSchema = z.object({ reason: z.string(), by: z.string(), at: z.int() });

/** What a target is called now. It is looked up for each answer, and not stored. */
export const targetLabelSchema = z.object({
  destinationName: z.string().optional().describe("The target's name in the config"),
  title: z.string().optional().describe("The platform's title for the chat. Untrusted text"),
});

export const pauseSchema = pauseScopeSchema.extend({
  ...targetLabelSchema.shape,
  ...pausedSchema.shape,
  byApprover: z.boolean().optional().describe('No admin has set it, so an approver can lift it'),
  again: pausedSchema.optional().describe('The latest further pause on the same scope'),
});

const storageSchema = z.object({
  bytes: z.int().describe('The memory that the whole Redis server uses'),
  limitBytes: z.int().optional().describe("Its maxmemory, or else its machine's memory"),
  growthBytesPerDay: z.int().optional().describe('The average since `measuredSince`, once that is a day ago'),
  measuredSince: z.int().optional(),
  diskBytes: z.int().optional().describe('The append-only file'),
  freeDiskBytes: z.int().optional().describe('Known only for the embedded store'),
  lastBackupAt: z.int().optional().describe('When the last complete export began'),
});

export const statusSchema = z.object({
  now: z.int(),
  hosts: z.array(hostSchema),
  bots: z.array(
    z.object({
      key: z.string(),
      platform: z.string().optional().describe("Absent when this host's config does not know the bot"),
      hosts: z.array(z.string()).describe('The live hosts that hold it'),
      backlog: z.int().describe('Approved and due, or being sent'),
    }),
  ),
  counts: z.record(z.enum(STATES), z.int()),
  oldestWaitingAt: z.int().optional(),
  policyDrift: z.boolean().describe('Live hosts disagree on policy'),
  pauses: z.array(pauseSchema),
  quorumProblems: z.array(z.string()).optional().describe("This host's policies that nobody could satisfy"),
  storage: storageSchema.optional().describe('Absent for a key that is limited to some personalities'),
});

const histogramSchema = z.object({
  buckets: z.array(z.object({ upToMs: z.int(), count: z.int() })).describe('Cumulative'),
  count: z.int(),
  sumMs: z.int(),
});

export const activitySchema = z.object({
  hours: z
    .array(z.object({ startsAt: z.int(), proposed: z.int(), sent: z.int(), rejected: z.int(), failed: z.int() }))
    .describe('Posts, not tool calls. The last 24, oldest first; `failed` includes unconfirmed'),
  outcomes: z.array(z.object({ botKey: z.string(), outcome: z.string(), count: z.int() })),
  latencies: z.object({ decision: histogramSchema, delivery: histogramSchema, platformCall: histogramSchema }),
});

export type HostReport = z.infer<typeof hostSchema>;
export type PauseScope = z.infer<typeof pauseScopeSchema>;
export type TargetLabel = z.infer<typeof targetLabelSchema>;
export type Pause = z.infer<typeof pauseSchema>;
export type Status = z.infer<typeof statusSchema>;
export type Storage = z.infer<typeof storageSchema>;
export type Activity = z.infer<typeof activitySchema>;

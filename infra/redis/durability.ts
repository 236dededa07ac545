import type { Redis } from 'ioredis';

export interface DurabilityFinding {
  /** An `error` stops a start, unless REDIS_ALLOW_VOLATILE accepts it. */
  severity: 'error' | 'warning';
  setting: 'maxmemory-policy' | 'appendonly' | 'appendfsync' | 'aof-load-truncated' | 'REDIS_REPLICAS';
  problem: string;
  fix: string;
}

/** The ways in which this server could forget an acknowledged write. What it will not say gives no finding. */
export async function durabilityFindings(redis: Redis, replicas: number): Promise<DurabilityFinding[]> {
  const [info, policySetting, appendonly, appendfsync, loadTruncated] = await Promise.all([
    redis.info().catch(withheld),
    setting(redis, 'maxmemory-policy'),
    setting(redis, 'appendonly'),
    setting(redis, 'appendfsync'),
    setting(redis, 'aof-load-truncated'),
  ]);
  // Hosted services often disable CONFIG and still answer INFO.
  const reported = (field: string) => info?.match(new RegExp(`^${field}:(\\S+)`, 'm'))?.[1];
  const policy = policySetting ?? reported('maxmemory_policy');
  const attached = Number(reported('connected_slaves'));

  const findings: DurabilityFinding[] = [];
  // The volatile-* policies count too: idempotency keys and job locks have an expiry.
  if (policy && policy !== 'noeviction') {
    findings.push({
      severity: 'error',
      setting: 'maxmemory-policy',
      problem: `maxmemory-policy is ${policy}, so Redis may evict the outbox's keys.`,
      fix: 'Set "maxmemory-policy noeviction".',
    });
  }
  if (appendonly === 'no' || reported('aof_enabled') === '0') {
    findings.push({
      severity: 'error',
      setting: 'appendonly',
      problem: 'appendonly is off, so a restart of Redis forgets approvals and what was already posted.',
      fix: 'Set "appendonly yes".',
    });
  }
  if (appendfsync && appendfsync !== 'always') {
    findings.push({
      severity: 'warning',
      setting: 'appendfsync',
      problem: `appendfsync is ${appendfsync}, so a power cut may forget the latest writes.`,
      fix: 'Set "appendfsync always".',
    });
  }
  if (loadTruncated === 'yes') {
    findings.push({
      severity: 'warning',
      setting: 'aof-load-truncated',
      problem:
        'aof-load-truncated is yes, so after a crash that tears a write, a later restart may forget acknowledged ones.',
      fix: 'Set "aof-load-truncated no". After such a crash Redis then waits for "redis-check-aof --fix".',
    });
  }
  if (attached > 0 && replicas === 0) {
    findings.push({
      severity: 'warning',
      setting: 'REDIS_REPLICAS',
      problem: 'Redis has replicas but no write waits for them, so a failover may forget a revoke or a post.',
      fix: 'Set REDIS_REPLICAS=1 on every host.',
    });
  }
  if (attached < replicas) {
    findings.push({
      severity: 'warning',
      setting: 'REDIS_REPLICAS',
      problem: `Each write waits for ${replicas} replica(s) and Redis has ${attached}, so no write is acknowledged.`,
      fix: 'Bring a replica back, or lower REDIS_REPLICAS.',
    });
  }
  return findings;
}

async function setting(redis: Redis, name: string): Promise<string | undefined> {
  const reply = (await redis.config('GET', name).catch(withheld)) as string[] | undefined;
  return reply?.[1];
}

/** A refusal is an answer. A lost connection is not, and must not pass for a clean bill of health. */
function withheld(error: Error): undefined {
  if (error.name !== 'ReplyError') throw error;
}

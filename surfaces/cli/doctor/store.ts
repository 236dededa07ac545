import { existsSync } from 'node:fs';
import { describeServer, externalAddress } from '../../../infra/redis/external-address.ts';
import { checkExternalStore, inspectStore } from '../../../infra/redis/external-store.ts';
import { kindNamedBy } from '../../../infra/redis/store-kind.ts';
import { openRoster } from '../../../queues/access/roster.ts';
import { apiFor } from '../../../queues/api.ts';
import { policyInForce } from '../../../queues/policy.ts';
import type { Output } from '../../../shared/api/schemas.ts';
import type { Config, OutboundPolicy } from '../../../shared/config/config.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { Status } from '../../../shared/fleet.ts';
import type { Roster } from '../../../shared/roster.ts';
import { storageConcerns, storageLine } from '../../../shared/storage-health.ts';
import { openOutbox } from '../../gateway/open-outbox.ts';
import { operator } from '../reach.ts';
import { type Finding, findingsIn } from './finding.ts';

export interface StoreFacts extends Pick<Output<'trust'>, 'scopes'>, Output<'gates'>, Output<'rules'> {
  status: Status;
  roster: Roster;
  /** The policy that gates each personality with a folder. The store may remember one that its file has lost. */
  policies: Map<string, OutboundPolicy | undefined>;
}

async function checkDurability(env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const { ok, error, warning } = findingsIn('redis');
  const address = externalAddress(env);
  const found = await inspectStore(address);
  if (found.length === 0) return [ok(`${describeServer(address.redis)} reports no setting that could lose data.`)];
  const starts = await checkExternalStore(env).then(Boolean, () => false);
  return found.map(({ severity, problem, fix }) => (severity === 'error' && !starts ? error : warning)(problem, fix));
}

function checkStorage({ storage, now }: Status): Finding[] {
  const { ok, warning } = findingsIn('storage');
  if (!storage) return [];
  const warnings = storageConcerns(storage, now).map(({ message, fix }) => warning(message, fix));
  return [ok(`${storageLine(storage, now)}.`), ...warnings];
}

async function readFacts(config: Config, env: NodeJS.ProcessEnv): Promise<StoreFacts> {
  // A server that no gateway would start on can still be read.
  const outbox = await openOutbox({ ...env, REDIS_ALLOW_VOLATILE: '1' });
  try {
    const api = apiFor(outbox, operator());
    const [status, { scopes }, { gates }, { rules }, roster, policies] = await Promise.all([
      api.status({}),
      api.trust({}),
      api.gates({}),
      api.rules({}),
      openRoster(outbox.store).read(),
      Promise.all([...config.personalities.keys()].map(async (id) => [id, await policyInForce(outbox, id)] as const)),
    ]);
    return { status, scopes, gates, rules, roster, policies: new Map(policies) };
  } finally {
    await outbox.close();
  }
}

/** Never throws. Without `facts`, the store could not be read and a finding says why. */
export async function checkStore(
  config: Config,
  env: NodeJS.ProcessEnv,
): Promise<{ findings: Finding[]; facts?: StoreFacts }> {
  const { ok, error } = findingsIn('redis');
  const isExternal = kindNamedBy(env) === 'external';
  // Starting the embedded store would create the directory, and hide a mistyped path from the next run.
  if (!isExternal && !existsSync(config.stateDir)) return { findings: [] };
  const findings: Finding[] = [];
  try {
    if (isExternal) findings.push(...(await checkDurability(env)));
    const facts = await readFacts(config, env);
    if (!isExternal) findings.push(ok('The embedded store answers.'));
    return { findings: [...findings, ...checkStorage(facts.status)], facts };
  } catch (cause) {
    const fix = 'Correct that, then run `ethos doctor` again: hosts, pauses, trust and tool gates were not checked.';
    return { findings: [...findings, error(messageOf(cause), fix)] };
  }
}

import type { Config } from '../../../shared/config/config.ts';
import { policyDigest } from '../../../shared/config/policy-digest.ts';
import { describeScope, hostNoticeLine } from '../../../shared/describe.ts';
import type { HostReport, Status } from '../../../shared/fleet.ts';
import { SECOND } from '../../../shared/limits.ts';
import { uncoveredRoles } from '../../gateway/roles.ts';
import { resumeAdvice } from '../advice.ts';
import { type Finding, findingsIn } from './finding.ts';

const { ok, error, warning, note } = findingsIn('fleet');

function checkHosts({ now, hosts }: Status, live: HostReport[]): Finding[] {
  const silent = hosts
    .filter((host) => !host.live)
    .map(({ id, seenAt }) =>
      warning(
        `${id} has been silent for ${Math.round((now - seenAt) / SECOND)} s.`,
        'Restart it. If it was replaced elsewhere, it leaves this list after 7 days.',
      ),
    );
  if (live.length === 0) return [...silent, warning('No host is running.', 'Run `ethos gateway start`.')];
  const missing = uncoveredRoles(hosts);
  return [
    missing.length === 0
      ? ok(`Every role runs, on ${live.map(({ id }) => id).join(', ')}.`)
      : warning(
          `No live host runs: ${missing.join(', ')}.`,
          `Run \`ethos gateway start --roles ${missing.join(',')}\`.`,
        ),
    ...silent,
    ...live.flatMap(({ id, notices }) =>
      notices.map((notice) => warning(hostNoticeLine(id, notice), 'Correct it on that host.')),
    ),
  ];
}

function checkDrift(config: Config, live: HostReport[]): Finding[] {
  const holders = new Map([[policyDigest(config), ['this directory']]]);
  for (const { id, policyDigest: digest } of live) holders.set(digest, [...(holders.get(digest) ?? []), id]);
  if (holders.size === 1) return live.length > 0 ? [ok('Every live host has the policy of this directory.')] : [];
  const groups = [...holders].map(([digest, ids]) => `${digest} on ${ids.join(', ')}`);
  const fix = 'Give every host the same personalities, messaging.json, bot bindings, approvers and delivery keys.';
  return [warning(`Policy drift: ${groups.join('; ')}. A stricter host will void or fail approved posts.`, fix)];
}

function checkBacklog({ bots }: Status, live: HostReport[]): Finding[] {
  return bots.flatMap(({ key, hosts, backlog }) => {
    if (hosts.length > 0) return [];
    const fix = 'Start a gateway that has its token.';
    const stranded = `${key} has ${backlog} approved and no live host. An approval expires after 24 hours.`;
    if (backlog > 0) return error(stranded, fix);
    return live.length > 0 ? warning(`No live host holds ${key}.`, fix) : [];
  });
}

function pauseFinding(pause: Status['pauses'][number]): Finding {
  const again = pause.again ? `; again by ${pause.again.by} — ${pause.again.reason}` : '';
  const message = `Paused: ${describeScope(pause)}, by ${pause.by} — ${pause.reason}${again}`;
  return warning(message, `Run \`${resumeAdvice(pause)}\`.`);
}

export function checkFleet(config: Config, status: Status): Finding[] {
  const live = status.hosts.filter((host) => host.live);
  const stuck = status.counts.failed + status.counts.unconfirmed;
  return [
    ...checkHosts(status, live),
    ...checkDrift(config, live),
    ...checkBacklog(status, live),
    ...(status.quorumProblems ?? []).map((problem) => error(problem, '`ethos people list` shows who may decide.')),
    ...status.pauses.map(pauseFinding),
    ...(stuck > 0 ? [note(`${stuck} failed or unconfirmed.`, 'Run `ethos outbox review`.')] : []),
  ];
}

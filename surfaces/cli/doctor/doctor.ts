import { loadConfig } from '../../../shared/config/load-config.ts';
import { stateDirOf } from '../../../shared/config/state-dir.ts';
import { SECOND } from '../../../shared/limits.ts';
import { checkConfig, checkContacts, checkReviewers, checkTargets } from './files.ts';
import { AREAS, type Finding } from './finding.ts';
import { checkFleet } from './fleet.ts';
import { checkProxy } from './network.ts';
import { listNotGated } from './not-gated.ts';
import { checkPlatforms } from './platforms.ts';
import { checkStore } from './store.ts';

/** Each check stands alone, so a Redis or a platform that is down is one finding among the rest. */
export async function examine(env: NodeJS.ProcessEnv, platformTimeoutMs = 8 * SECOND): Promise<Finding[]> {
  const config = loadConfig(stateDirOf(env), env);
  // Before the platforms, since loading their libraries could use up the store's short deadline.
  const { findings: store, facts } = await checkStore(config, env);
  const files = [...checkConfig(config), ...checkContacts(config, facts?.roster), ...checkTargets(config)];
  const [platforms, reviewers] = await Promise.all([checkPlatforms(config, platformTimeoutMs), checkReviewers(config)]);
  const fleet = facts ? checkFleet(config, facts.status) : [];
  const all = [
    ...files,
    ...store,
    ...checkProxy(env),
    ...platforms,
    ...reviewers,
    ...fleet,
    ...listNotGated(config, facts),
  ];
  return AREAS.flatMap((area) => all.filter((finding) => finding.area === area));
}

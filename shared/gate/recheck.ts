import { type Config, type OutboundPolicy, problemFor } from '../config/config.ts';
import { HELD_FOR_PERSON } from '../describe.ts';
import type { Item } from '../model/item.ts';
import type { Quorum } from '../model/person.ts';
import { allowlistProblem, isForOneAddress, ruleFor } from './gate.ts';
import { missingAddressing } from './recipients.ts';
import { coversRoute, routeVersion } from './route-version.ts';

export type RecheckFailure =
  /** Not now; the item keeps its place. */
  | { kind: 'defer'; cause: string; retryAfterMs?: number | undefined }
  /** A person must decide again. `site` tells this host's route version from another's. */
  | { kind: 'void'; cause: string; routeVersion?: string | undefined; site?: string; quorum?: Quorum | undefined }
  /** It cannot be sent as approved. */
  | { kind: 'fail'; cause: string };

interface Claimed {
  item: Item;
  /** The route versions that its approval covers. */
  routes: string[];
  trusted: boolean;
}

interface Publisher {
  config: Config;
  /** The policy in force on this host. Read only for a send that no person approved. */
  policy: OutboundPolicy | undefined;
  site: string;
}

const SETTLING: RecheckFailure = {
  kind: 'defer',
  cause: 'the config has just changed, and counts once its files have stood still for a few seconds',
  retryAfterMs: 250,
};

/** Why this host's own files forbid the call, if they do. So the stricter host wins. */
export function recheck(claimed: Claimed, publisher: Publisher): RecheckFailure | undefined {
  if (!publisher.config.settling) return failureUnder(claimed, publisher);
  // A file may be half saved. The send needs the consent of every reading, and nothing fails or is voided meanwhile.
  const { latest, before } = publisher.config.settling;
  const failure = failureUnder(claimed, { ...publisher, config: latest });
  if (failure) return failure.kind === 'defer' ? failure : SETTLING;
  const isInDoubt = before ? failureUnder(claimed, { ...publisher, config: before }) : restsOnAbsence(claimed, latest);
  return isInDoubt ? SETTLING : undefined;
}

/** Whether the part of a file that is not written yet could forbid the send: by gating it, or with `unconfirmed: hold`. */
function restsOnAbsence({ item, trusted }: Claimed, config: Config): boolean {
  const saysUngated = config.personalities.get(item.personalityId)?.policy.approval === 'off';
  return item.resend === 'redelivery' || (item.approvedBy === 'policy' && !trusted && !saysUngated);
}

function failureUnder(
  { item, routes, trusted }: Claimed,
  { config, policy, site }: Publisher,
): RecheckFailure | undefined {
  const problem = problemFor(config, item.personalityId, item.botKey);
  if (problem) return { kind: 'defer', cause: `the config is broken: ${problem}` };

  const bot = config.bots.get(item.botKey);
  if (!bot?.credentials) return { kind: 'defer', cause: `this host no longer holds the bot "${item.botKey}"` };
  const send = { ...item, platform: bot.platform };
  const notAllowed = bot.platform === item.platform && allowlistProblem(config, send);
  if (notAllowed) return { kind: 'fail', cause: notAllowed };
  if (bot.platform !== item.platform || !bot.speaksFor.includes(item.personalityId)) {
    return {
      kind: 'fail',
      cause: `the bot "${bot.key}" is no longer bound to personality "${item.personalityId}"; not sent`,
    };
  }
  const missing = missingAddressing(item, bot);
  if (missing) {
    const fix = 'Edit it: a new revision takes the settings of the host that writes it.';
    return { kind: 'fail', cause: `the account "${bot.key}" now has ${missing}, which this revision lacks. ${fix}` };
  }

  const route = routeVersion(config, item);
  const quorum = config.personalities.get(item.personalityId)?.policy.quorum;
  const voided = (cause: string): RecheckFailure => ({ kind: 'void', cause, routeVersion: route, site, quorum });
  if (!coversRoute(routes, route)) {
    return voided("the bot's binding or the personality's policy changed after it was approved");
  }
  if (
    item.approvedBy === 'policy' &&
    ruleFor(config, policy, send).rule === 'gated' &&
    !(trusted && policy?.trustLadder && isForOneAddress(config, send))
  ) {
    return voided("the publishing host's policy needs a person's approval for it");
  }
  if (item.resend === 'redelivery' && config.delivery.unconfirmed === 'hold') {
    return { kind: 'fail', cause: HELD_FOR_PERSON };
  }
  return undefined;
}

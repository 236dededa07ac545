// A key that is limited to some personalities is shown only the bots, pauses and problems that affect them.
import type { HostReport, Pause, Status } from '../../shared/fleet.ts';
import { botsFor } from '../../shared/gate/gate.ts';
import { FINISHED_STATES, STATES } from '../../shared/model/life-cycle.ts';
import { canonicalTarget } from '../../shared/model/target.ts';
import { countItems } from '../listing.ts';
import type { Request } from '../outbox.ts';

const UNFINISHED = STATES.filter((state) => !FINISHED_STATES.includes(state));

export async function limitedTo({ store, config, principal }: Request, status: Status): Promise<Status> {
  const own = principal.personalities;
  if (!own) return status;
  const current = config.current();

  const bound = own.flatMap((id) => botsFor(current, id)).map(({ key }) => key);
  const bots = status.bots.filter(({ key, backlog }) => backlog > 0 || bound.includes(key));
  const isOwnBot = (key: string) => bots.some((bot) => bot.key === key);

  const allowed = own.flatMap((id) => current.allowlist.get(id) ?? []).map(canonicalTarget);
  const affectsThem = async ({ personality, bot, target }: Pause) => {
    if (personality !== undefined) return own.includes(personality);
    if (bot !== undefined) return isOwnBot(bot);
    if (target === undefined || allowed.includes(canonicalTarget(target))) return true;
    return (await countItems(store, { states: UNFINISHED, personalities: own, target })) > 0;
  };
  const affecting = await Promise.all(status.pauses.map(affectsThem));

  const noticesOf = ({ notices }: HostReport) => {
    // A problem that names no bot and no personality may quote anybody's.
    const general = notices.some(({ botKey, personality }) => !botKey && !personality);
    const theirs = notices.filter(({ botKey, personality = '' }) =>
      botKey ? isOwnBot(botKey) : own.includes(personality),
    );
    return general ? [...theirs, { message: 'it has a problem that an admin can see in `ethos status`' }] : theirs;
  };
  return {
    ...status,
    bots,
    hosts: status.hosts.map((host) => ({
      ...host,
      policyDigest: '',
      bots: host.bots.filter(isOwnBot),
      notices: noticesOf(host),
    })),
    pauses: status.pauses.filter((_, index) => affecting[index]),
  };
}

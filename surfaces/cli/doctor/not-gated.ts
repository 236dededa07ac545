// Every way in which something can go out with no person's approval.
import { isAllowed } from '../../../shared/config/allowlist.ts';
import type { Config, OutboundPolicy } from '../../../shared/config/config.ts';
import { botsFor } from '../../../shared/gate/gate.ts';
import { PLATFORMS } from '../../../shared/platforms/platform.ts';
import { shellWord } from '../advice.ts';
import { type Finding, findingsIn } from './finding.ts';
import type { StoreFacts } from './store.ts';

const { note, routine } = findingsIn('not gated');

function ungatedPathsOf(config: Config, id: string, gate: OutboundPolicy | undefined): Finding[] {
  const file = `personalities/${id}/config.yaml`;
  if (!gate) {
    const canPost = botsFor(config, id).length > 0 && config.allowlist.get(id)?.length;
    const effect = canPost ? 'Its posts go out at once.' : 'It has no bot or no allowed target, so it cannot post yet.';
    return [note(`${id} is not gated. ${effect}`, `Set outbound_policy.approve_before_send: true in ${file}.`)];
  }
  const open = PLATFORMS.filter((platform) => gate.channels && !gate.channels.includes(platform));
  const promotion = gate.autoPromoteAfter ? `, or by itself after ${gate.autoPromoteAfter} approvals in a row` : '';
  return [
    open.length > 0 &&
      note(`${id} is not gated on ${open.join(', ')}.`, `Remove outbound_policy.channels from ${file}.`),
    gate.trustLadder &&
      note(
        `A destination of ${id} becomes trusted by Always allow${promotion}.`,
        `Remove outbound_policy.trust_ladder from ${file}.`,
      ),
  ].filter((finding) => finding !== false);
}

function exemptionsOf(config: Config): Finding[] {
  const owners = PLATFORMS.flatMap((platform) => {
    const owner = config.channelFilter[platform]?.ownerUserId;
    if (!owner) return [];
    const senders = [...config.allowlist.keys()].filter((id) => isAllowed(config, id, platform, owner));
    const message = `Posts to the owner's chat, ${platform}:${owner}, are exempt. Allowed there: ${senders.join(', ') || 'nobody'}.`;
    return (senders.length > 0 ? note : routine)(
      message,
      'Keep that chat out of messaging.json, where a "*" also covers it.',
    );
  });
  return [
    ...owners,
    routine(
      "A reply in the turn's own chat is exempt, when a host key states that origin.",
      'Give a host key only to code that the model cannot steer, and agent keys to the rest.',
    ),
  ];
}

/** Without the store's `facts`, a gate that only the store remembers is listed as open. */
export function listNotGated(config: Config, facts: StoreFacts | undefined): Finding[] {
  const personalities = [...config.personalities.values()].flatMap(({ id, policy }) => {
    const byFile = policy.approval === 'on' ? policy : undefined;
    return ungatedPathsOf(config, id, facts?.policies.get(id) ?? byFile);
  });
  const unlocked = (facts?.gates ?? []).filter(({ gated }) => !gated);
  const allowing = (facts?.rules ?? []).filter(({ effect }) => effect === 'allow');
  return [
    ...personalities,
    ...exemptionsOf(config),
    ...(facts?.scopes ?? []).map(({ scope, by }) =>
      note(`${scope} is trusted, by ${by}.`, `Run \`ethos trust revoke ${shellWord(scope)}\`.`),
    ),
    ...unlocked.map(({ personality, tool }) =>
      note(
        `${personality} may call ${tool} with no approval.`,
        `Run \`ethos gate lock ${personality} ${shellWord(tool)}\`.`,
      ),
    ),
    ...allowing.map(({ id, personality, tool, when }) =>
      note(`${personality} may call ${tool} with no approval when ${when}.`, `Run \`ethos gate rule remove ${id}\`.`),
    ),
    routine(
      "An MCP server's own tools never pass this gate, unless the agent reaches them through the proxy.",
      'Start each such server as `ethos mcp proxy -- <command>`.',
    ),
    routine('a2a_send never passes this gate.', 'Take it from any agent whose messages need approval.'),
  ];
}

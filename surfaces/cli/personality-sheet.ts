import { policyInForce } from '../../queues/policy.ts';
import { type Config, type OutboundPolicy, problemFor } from '../../shared/config/config.ts';
import { loadConfig } from '../../shared/config/load-config.ts';
import { publishingLine } from '../../shared/config/publishing-line.ts';
import { stateDirOf } from '../../shared/config/state-dir.ts';
import { botsFor } from '../../shared/gate/gate.ts';
import { withOutbox } from './reach.ts';

/** Also those that are only named, as Ethos's built-in personalities are. */
function personalityIds(config: Config): string[] {
  const bound = [...config.bots.values()].flatMap((bot) => bot.speaksFor);
  const broken = config.problems.flatMap((problem) => problem.personality ?? []);
  return [...new Set([...config.personalities.keys(), ...config.allowlist.keys(), ...bound, ...broken])].sort();
}

/** The store keeps a gate shut when its file falls silent. Without a store to ask, the file is all there is to show. */
async function rememberedGates(silent: string[]): Promise<Map<string, OutboundPolicy | undefined>> {
  if (silent.length === 0) return new Map();
  const read = withOutbox((outbox) =>
    Promise.all(silent.map(async (id) => [id, await policyInForce(outbox, id)] as const)),
  );
  return new Map(await read.catch(() => []));
}

export async function readSheets(only?: string) {
  const config = loadConfig(stateDirOf(process.env), process.env);
  const ids = personalityIds(config).filter((id) => (only ?? id) === id);
  const remembered = await rememberedGates(
    ids.filter((id) => config.personalities.get(id)?.policy.approval === 'unset'),
  );
  return ids.map((id) => {
    const { name, description, folder, policy } = config.personalities.get(id) ?? {};
    const kept = remembered.get(id);
    const why = kept ? ' · it was seen gated, and stays so until its file says approve_before_send: false' : '';
    return {
      id,
      name,
      description,
      folder,
      bots: botsFor(config, id).map((bot) => `${bot.key} (${bot.platform})`),
      targets: config.allowlist.get(id) ?? [],
      publishing: publishingLine(kept ?? policy) + why,
      problem: problemFor(config, id),
    };
  });
}

import type { OutboxApi, Output } from '../../shared/api/schemas.ts';
import { noSuchItem, OutboxError } from '../../shared/errors.ts';
import { isPerson, producerOf } from '../../shared/principal.ts';
import { attachAll, type NamedFile } from './attach.ts';

/** What a host key states on the model's behalf. It comes from the host's code or settings, never from the model. */
export interface Stated {
  personality?: string | undefined;
  /** `platform:chat` of the turn. */
  origin?: string | undefined;
}

export type AgentApi = Pick<
  OutboxApi,
  'propose' | 'destinations' | 'revise' | 'amend' | 'cancel' | 'events' | 'show' | 'list' | 'trust' | 'revokeTrust'
> & {
  attach(files: NamedFile[]): ReturnType<typeof attachAll>;
};

/**
 * All that a model's tools can reach. A host key sees several personalities, and the model only its own. Paths are
 * read only under `folders`.
 */
export function agentApi(api: OutboxApi, stated: Stated, folders: string[] = []): AgentApi {
  let principal: Output<'whoami'> | undefined;

  /** A key's role and personalities never change, so they are asked for once. */
  async function ownPersonality(): Promise<string> {
    principal ??= await api.whoami({});
    if (!isPerson(principal)) return producerOf(principal, stated);
    throw new OutboxError(
      'FORBIDDEN',
      `An agent's tools need an agent or host key; this one's role is ${principal.role}.`,
    );
  }

  const show: AgentApi['show'] = async (input, signal) => {
    const personality = await ownPersonality();
    const shown = await api.show(input, signal);
    if (shown.item.personalityId === personality) return shown;
    throw noSuchItem(input.id);
  };

  return {
    show,
    async attach(files) {
      await ownPersonality();
      return attachAll({ api, personality: stated.personality, folders }, files);
    },
    propose: (input) => api.propose({ ...input, ...stated }),
    list: async (input) => api.list({ ...input, personality: await ownPersonality() }),
    destinations: async () => api.destinations({ personality: await ownPersonality() }),
    trust: async () => api.trust({ personality: await ownPersonality() }),
    async revise(input) {
      await show({ id: input.id });
      return api.revise(input);
    },
    async amend(input) {
      await show({ id: input.id });
      return api.amend({ ...input, origin: stated.origin });
    },
    async cancel(input) {
      await show({ id: input.id });
      return api.cancel(input);
    },
    events: async (input, signal) => api.events({ ...input, personality: await ownPersonality() }, signal),
    async revokeTrust({ scope }) {
      if (scope.startsWith(`${await ownPersonality()}|`)) return api.revokeTrust({ scope });
      throw new OutboxError(
        'NOT_FOUND',
        `"${scope}" is not one of your trusted scopes. List them, and pass one exactly.`,
      );
    },
  };
}

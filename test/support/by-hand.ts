// Plays the publisher one step at a time, so that a test can stop between any two.
import { openLedger } from '../../queues/ledger.ts';
import { CHAT, GATED, startWorld } from './world.ts';

export const SENT = { kind: 'sent', receipt: { messageId: '1' } };
export const UNKNOWN = { kind: 'unknown', cause: 'reset' };
export const REFUSED = { kind: 'refused', cause: 'chat not found' };
export const NOT_SENT = { kind: 'not_sent', cause: 'connection refused', retryAfterMs: 0 };
export const TWO_PARTS = `${'a'.repeat(4000)}\n\n${'b'.repeat(4000)}`;

/** A world with no gateway. `reviewed` has a reviewer that never answers. */
export async function startIdleWorld(options = {}) {
  const world = await startWorld({
    roles: [],
    ...options,
    files: {
      'personalities/reviewed/config.yaml': `${GATED}outbound_policy.approver_personality: brand-editor\n`,
      'messaging.json': '{"writer":["*"],"reviewed":["*"]}',
      'teams/all.yaml':
        'name: all\ndescription: d\ndomain_capabilities: []\nmembers:\n  - personality: writer\n  - personality: reviewed\n',
      ...options.files,
    },
    settings: { 'telegram.bots.0.bind.type': 'team', 'telegram.bots.0.bind.name': 'all', ...options.settings },
  });
  const never = new AbortController().signal;
  const ledger = openLedger(world.store, 'by-hand', never, never);

  async function claim({ botKey = 'tg', chatId = CHAT } = {}) {
    for (;;) {
      const claimed = await ledger.claimNext({ bot: botKey, chat: chatId }, 0);
      if (claimed?.waitMs !== 0) return claimed;
    }
  }
  async function open(item) {
    const claimed = await claim(item);
    return ledger.begin(claimed);
  }
  return Object.assign(world, {
    ledger,
    claim,
    open,
    /** One whole attempt at the head of the item's lane. */
    async attempt(item, outcome) {
      await ledger.settle(await open(item), outcome);
      return world.item(item);
    },
  });
}

import { Argument } from 'commander';
import type { Outbox } from '../../../queues/outbox.ts';
import { CARD_PLATFORMS, type CardPlatform } from '../../../shared/approvers.ts';
import type { Config } from '../../../shared/config/config.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { positiveInteger } from '../arguments.ts';
import type { Declare } from '../declare.ts';
import { printing, printNote } from '../output.ts';
import { operator, withOutbox } from '../reach.ts';
import { stopRequested } from '../shutdown.ts';

/** A second person joins the owner, and does not replace them. */
function configLine({ channelFilter }: Config, platform: CardPlatform, user: string): string {
  const { ownerUserId = user, approverUserIds = [] } = channelFilter[platform] ?? {};
  if (ownerUserId === user) return `channel_filter.${platform}.ownerUserId: ${user}`;
  return `channel_filter.${platform}.approverUserIds: ${[...new Set([...approverUserIds, user])].join(', ')}`;
}

/** Fails before a code is issued if there is no such person, so that a misspelt name makes nobody an approver. */
async function linkerFor(outbox: Outbox, name: string) {
  const [{ apiFor }, { readPerson }] = await Promise.all([
    import('../../../queues/api.ts'),
    import('../../../queues/access/identity.ts'),
  ]);
  const find = async () => {
    const person = await readPerson(outbox.store, name);
    if (person) return person.name;
    throw new OutboxError('NOT_FOUND', `There is no person named "${name}". Add them first, with ethos people add.`);
  };
  await find();
  return async (way: string) => apiFor(outbox, operator()).setPerson({ name: await find(), ways: [way] });
}

interface Options {
  bot?: string;
  person?: string;
  timeout: number;
}

export const pairCommand: Declare = (command) => {
  command
    .addArgument(new Argument('<platform>').choices(CARD_PLATFORMS))
    .option('--person <name>', 'link the id to this person, with no change to the config')
    .option('--bot <id>', 'which bot, when there are several')
    .option('--timeout <seconds>', 'how long to wait for the code', positiveInteger('--timeout', 9999), 300)
    .action(
      printing(async (platform: CardPlatform, { bot, person, timeout }: Options) => {
        const cancel = new AbortController();
        void stopRequested().then(() => cancel.abort());
        const { pair } = await import('../../../workers/cards/pairing.ts');
        return withOutbox(async (outbox) => {
          const link = person === undefined ? undefined : await linkerFor(outbox, person);
          const userId = await pair(outbox, {
            platform,
            botKey: bot,
            timeoutMs: timeout * 1000,
            cancelled: cancel.signal,
            onError: printNote,
            onCode(code, handle) {
              printNote(`Send this code to ${handle} in a direct message: ${code}`);
              if (platform === 'telegram')
                printNote(`Or open https://t.me/${handle.slice(1)}?start=${code} and press Start.`);
            },
          });
          if (link) {
            const { name } = await link(`${platform}:${userId}`);
            return {
              json: { platform, userId, person: name },
              text: revealLine(`${platform}:${userId} is now ${name}.`),
            };
          }
          const line = configLine(outbox.config.current(), platform, userId);
          // Standard output holds the line alone, so that it can be appended to the file.
          printNote('Add this line to config.yaml:');
          return { json: { platform, userId, line }, text: revealLine(line) };
        });
      }),
    );
};

import { Argument, Option } from 'commander';
import type { Input, OutboxApi } from '../../../shared/api/schemas.ts';
import { hasCode, OutboxError } from '../../../shared/errors.ts';
import type { Item } from '../../../shared/item.ts';
import { positiveInteger, readText } from '../arguments.ts';
import type { Commands } from '../command-groups.ts';
import { printing } from '../output.ts';
import { withApi } from '../reach.ts';

interface Options {
  revision?: number;
  reason?: string;
  owner?: string;
  always?: boolean;
}

const revisionOption = (help: string) => new Option('--revision <n>', help).argParser(positiveInteger('--revision'));
const ifUnchanged = () => revisionOption('refuse unless this is still the current revision');

/** Runs a decision, and heads a conflict with what did not happen, as in `Not approved: …`. */
async function deciding(notDone: string, act: (api: OutboxApi) => Promise<{ item: Item }>): Promise<Item> {
  try {
    return (await withApi(act)).item;
  } catch (error) {
    throw hasCode(error, 'CONFLICT') ? new OutboxError('CONFLICT', `${notDone}: ${error.message}`) : error;
  }
}

/** A decision that sends nothing may be made without naming a revision. */
async function current(api: OutboxApi, id: string, { revision }: Options) {
  return { id, revision: revision ?? (await api.show({ id })).item.revision };
}

async function approve(api: OutboxApi, id: string, revision: number, options: Options) {
  try {
    return await api.decide({ ...options, id, revision, decision: 'approve' });
  } catch (error) {
    const neverWritten = hasCode(error, 'CONFLICT') && revision > (await api.show({ id })).item.revision;
    throw neverWritten ? new OutboxError('NOT_FOUND', `${id} has no revision ${revision}.`) : error;
  }
}

async function edit(api: OutboxApi, id: string, given: string | undefined, options: Options) {
  if (given !== undefined || !process.stdin.isTTY) {
    const body = given ?? (await readText(process.stdin));
    return api.edit({ ...(await current(api, id, options)), body });
  }
  const [{ editInEditor }, { revision }] = await Promise.all([import('../editor.ts'), api.show({ id })]);
  return editInEditor(revision.text, (body) => api.edit({ id, revision: options.revision ?? revision.revision, body }));
}

function whoSends({ kind, botKey }: Item): string {
  return kind === 'tool_call'
    ? 'the agent that asked may now run the call, once'
    : `a gateway holding the bot ${botKey} publishes it`;
}

export const decisionCommands: Commands = ({ outbox }) => {
  outbox
    .command('approve <item>')
    .description('Approve the revision that you read')
    .addOption(revisionOption('the revision that you read (required)'))
    .option('--always', 'also trust this personality with this destination from now on')
    .option('--reason <text>', 'for the audit log')
    .action(
      printing(async (id: string, options: Options) => {
        const { revision } = options;
        if (revision === undefined) {
          throw new OutboxError(
            'INVALID_INPUT',
            `approve needs --revision <n>, because an approval binds one exact text. Read it with \`ethos outbox show ${id}\`.`,
          );
        }
        const item = await deciding('Not approved', (api) => approve(api, id, revision, options));
        return {
          json: { id, revision, botKey: item.botKey, approved: true },
          text: `approved ${id} revision ${revision}. Nothing was sent from here: ${whoSends(item)}.`,
        };
      }),
    );

  outbox
    .command('reject <item>')
    .description('Reject a draft; the same text is refused for 24 hours')
    .option('--reason <text>', 'the agent is told this', 'rejected from the command line')
    .addOption(ifUnchanged())
    .action(
      printing(async (id: string, options: Options) => {
        await deciding('Not rejected', async (api) =>
          api.decide({ ...options, ...(await current(api, id, options)), decision: 'reject' }),
        );
        return { json: { id, rejected: true }, text: `rejected ${id}. Nothing will be sent.` };
      }),
    );

  const withItem = (item: Item, text: string) => ({ json: { id: item.id, revision: item.revision, item }, text });

  outbox
    .command('edit <item> [text]')
    .description('Write the next revision, from the argument, standard input or $EDITOR')
    .addOption(ifUnchanged())
    .action(
      printing(async (id: string, text: string | undefined, options: Options) => {
        const item = await deciding('Not edited', (api) => edit(api, id, text, options));
        return withItem(item, `edited ${id}: revision ${item.revision} is waiting for approval. Nothing was approved.`);
      }),
    );

  outbox
    .command('request-change <item>')
    .description('Return a draft to its agent with a note')
    .requiredOption('--reason <text>', 'what to change')
    .addOption(ifUnchanged())
    .action(
      printing(async (id: string, options: Options) => {
        const item = await deciding('Not returned', async (api) =>
          api.decide({ ...options, ...(await current(api, id, options)), decision: 'request-change' }),
        );
        return withItem(item, `returned ${id} to its agent. Nothing will be sent until a new revision is approved.`);
      }),
    );

  outbox
    .command('hold <item>')
    .description('Park a draft, pulling back an approval that is not yet claimed')
    .requiredOption('--reason <text>', 'what it waits for')
    .option('--owner <name>', 'who it waits for (default: you)')
    .addOption(ifUnchanged())
    .action(
      printing(async (id: string, options: Options) => {
        const item = await deciding('Not held', async (api) =>
          api.decide({ ...options, ...(await current(api, id, options)), decision: 'hold' }),
        );
        return withItem(item, `held ${id}. Nothing will be sent until it is approved.`);
      }),
    );

  outbox
    .command('revoke <item>')
    .description('Withdraw an approval that is not yet claimed')
    .addOption(ifUnchanged())
    .action(
      printing(async (id: string, options: Options) => {
        const item = await deciding('Not revoked', async (api) => api.revoke(await current(api, id, options)));
        return withItem(item, `revoked the approval of ${id}. It is waiting for a decision again.`);
      }),
    );

  outbox
    .command('retry <item>')
    .description('Approve a failed item again')
    .addOption(revisionOption('the revision that you read (default: 1)'))
    .action(
      printing(async (id: string, { revision }: Options) => {
        const item = await deciding('Not retried', (api) => api.retry({ id, revision }));
        return withItem(
          item,
          `retrying ${id} revision ${item.revision}. Nothing was sent from here: ${whoSends(item)}.`,
        );
      }),
    );

  outbox
    .command('resolve <item>')
    .description('Settle an unconfirmed item, after looking in the chat')
    .addArgument(
      new Argument('<outcome>', 'it arrived; send it again, which may post it twice; or give up').choices([
        'delivered',
        'resend',
        'abandon',
      ]),
    )
    .action(
      printing(async (id: string, outcome: Input<'resolve'>['outcome']) => {
        const item = await deciding('Not resolved', (api) => api.resolve({ id, outcome }));
        const said = {
          delivered: 'recorded that it arrived',
          resend: 'it will be sent again, and may appear twice',
          abandon: 'nothing more will be sent',
        };
        return withItem(item, `resolved ${id}: ${said[outcome]}.`);
      }),
    );
};

import { Argument, Option } from 'commander';
import type { Input, OutboxApi } from '../../../shared/api/schemas.ts';
import { holdLine, plural } from '../../../shared/describe.ts';
import { hasCode, OutboxError } from '../../../shared/errors.ts';
import { ACTIONS, type ActionName, type ItemAction } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { names, positiveInteger, repeated } from '../arguments.ts';
import type { Commands } from '../command-groups.ts';
import type { EditOptions } from '../edit.ts';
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
async function deciding(name: ActionName, act: (api: OutboxApi) => Promise<{ item: Item }>): Promise<Item> {
  try {
    return (await withApi(act)).item;
  } catch (error) {
    if (!hasCode(error, 'CONFLICT')) throw error;
    throw new OutboxError('CONFLICT', `Not ${ACTIONS[name].participle}: ${error.message}`);
  }
}

/** For an action that publishes nothing, and so may leave the revision unnamed. */
function decideOnCurrent(name: ActionName, id: string, { revision, reason, owner }: Options): Promise<Item> {
  return deciding(name, async (api) => {
    const viewed = { id, revision: revision ?? (await api.show({ id })).item.revision };
    return ACTIONS[name].call(api, viewed, { text: reason, owner });
  });
}

/** A person at a terminal is asked. A script cannot be, so it is told on standard error. */
async function confirmLiftingHold(action: ItemAction, item: Item): Promise<void> {
  const prompt = action.prompt(item);
  if (!item.hold || !prompt) return;
  const { stdin, stderr } = process;
  if (!stdin.isTTY || !stderr.isTTY) {
    stderr.write(`${revealLine(`${holdLine(item)} Approving ${item.id} lifts the hold.`)}\n`);
    return;
  }
  const { ask, confirmationQuestion, isYes } = await import('../ask.ts');
  if (!isYes(await ask(stdin, stderr, confirmationQuestion(action, prompt)))) {
    throw new OutboxError('CONFLICT', `${item.id} stays on hold.`);
  }
}

async function approve(api: OutboxApi, id: string, revision: number, { always, reason }: Options) {
  const action = ACTIONS[always ? 'always' : 'approve'];
  const { item } = await api.show({ id });
  if (revision > item.revision) throw new OutboxError('NOT_FOUND', `${id} has no revision ${revision}.`);
  if (revision === item.revision && ACTIONS.approve.isOffered(item, [])) await confirmLiftingHold(action, item);
  // With the round, the store refuses the approval if a hold has been set since the item was read above.
  return action.call(api, { id, revision, round: item.round }, { text: reason });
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
        const item = await deciding('approve', (api) => approve(api, id, revision, options));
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
        await decideOnCurrent('reject', id, options);
        return { json: { id, rejected: true }, text: `rejected ${id}. Nothing will be sent.` };
      }),
    );

  outbox
    .command('reject-all')
    .description('Reject all that one personality has waiting, held drafts included')
    .requiredOption('--personality <id>', 'whose drafts and tool calls')
    .option('--reason <text>', 'the agent is told this')
    .action(
      printing(async (options: Input<'rejectAll'>) => {
        const { rejected } = await withApi((api) => api.rejectAll(options));
        const whose = revealLine(options.personality);
        const text =
          rejected > 0
            ? `rejected ${plural(rejected, 'item')} of ${whose}. Approved ones still go out, unless you run \`ethos pause\`.`
            : `Nothing of "${whose}" is waiting. \`ethos outbox list\` shows what is.`;
        return { json: { rejected }, text };
      }),
    );

  const withItem = (item: Item, text: string) => ({ json: { id: item.id, revision: item.revision, item }, text });

  outbox
    .command('edit <item> [text]')
    .description('Write the next revision, from the argument, standard input or $EDITOR')
    .option('--subject <text>', "an email's subject; empty removes it")
    .addOption(new Option('--format <format>', 'how the text is read').choices(['text', 'markdown']))
    .option('--cc <addresses>', 'in place of the present ones; empty removes them', names)
    .option('--bcc <addresses>', "likewise; the account's own stay", names)
    .option('--attach <path>', 'add a file (repeatable)', repeated)
    .option('--alt <text>', 'the alt text of each added file, in their order (repeatable)', repeated)
    .option('--detach <name>', 'remove a file (repeatable)', repeated)
    .addOption(ifUnchanged())
    .addHelpText('after', '\nWith any of these changes the text stays, unless it is given, or is - for standard input.')
    .action(
      printing(async (id: string, text: string | undefined, options: EditOptions) => {
        const item = await deciding('edit', async (api) => (await import('../edit.ts')).edit(api, id, text, options));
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
        const item = await decideOnCurrent('request-change', id, options);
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
        const item = await decideOnCurrent('hold', id, options);
        return withItem(item, `held ${id}. Nothing will be sent until it is approved.`);
      }),
    );

  outbox
    .command('revoke <item>')
    .description('Withdraw an approval that is not yet claimed')
    .addOption(ifUnchanged())
    .action(
      printing(async (id: string, options: Options) => {
        const item = await decideOnCurrent('revoke', id, options);
        return withItem(item, `revoked the approval of ${id}. It is waiting for a decision again.`);
      }),
    );

  outbox
    .command('retry <item>')
    .description('Approve a failed item again')
    .addOption(revisionOption('the revision that you read (default: 1)'))
    .action(
      printing(async (id: string, { revision }: Options) => {
        const item = await deciding('retry', (api) => ACTIONS.retry.call(api, { id, revision }, {}));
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
        const item = await deciding(outcome, (api) => ACTIONS[outcome].call(api, { id }, {}));
        const said = {
          delivered: 'recorded that it arrived',
          resend: 'it will be sent again, and may appear twice',
          abandon: 'nothing more will be sent',
        };
        return withItem(item, `resolved ${id}: ${said[outcome]}.`);
      }),
    );
};

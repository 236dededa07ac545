import { Argument, Option } from 'commander';
import type { Input, OutboxApi } from '../../../shared/api/schemas.ts';
import { holdLine, lifterLine, plural, votesLine } from '../../../shared/describe.ts';
import { hasCode, OutboxError } from '../../../shared/errors.ts';
import { ACTIONS, type ActionName, type ItemAction, trustLine } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { callOnSeveral } from '../../../shared/model/several.ts';
import { isLate } from '../../../shared/model/time-actions.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { names, positiveInteger, repeated } from '../arguments.ts';
import { confirm, confirmationQuestion, personsScreen } from '../ask.ts';
import type { Declare } from '../declare.ts';
import type { EditOptions } from '../edit.ts';
import { printing, printNote } from '../output.ts';
import { withApi } from '../reach.ts';
import { itemsNamed } from '../several.ts';
import { localTime } from '../times.ts';

interface Options {
  revision?: number;
  reason?: string;
  owner?: string;
  always?: boolean;
  late?: boolean;
}

const revisionOption = (help: string) => new Option('--revision <n>', help).argParser(positiveInteger('--revision'));
const ifUnchanged = () => revisionOption('refuse unless this is still the current revision');

/** Runs a decision, and heads a conflict with what did not happen, as in `Not approved: …`. */
async function deciding<Outcome>(name: ActionName, act: (api: OutboxApi) => Promise<Outcome>): Promise<Outcome> {
  try {
    return await withApi(act, name === 'edit' || name === 'revoke' ? name : 'decide');
  } catch (error) {
    if (!hasCode(error, 'CONFLICT')) throw error;
    throw new OutboxError('CONFLICT', `Not ${ACTIONS[name].participle}: ${error.message}`);
  }
}

/** The items that these ids stand for, each once, with the revision that was named for it: `obx_…:2`, or the flag. */
async function namedItems(api: OutboxApi, name: ActionName, ids: string[], { revision }: Options) {
  const named = new Map<string, { item: Item; revision: number | undefined }>();
  for (const given of ids) {
    const [, id = given, own] = /^(.+):([1-9]\d{0,8})$/.exec(given) ?? [];
    for (const item of await itemsNamed(api, id, ACTIONS[name]))
      if (own || !named.has(item.id)) named.set(item.id, { item, revision: own ? Number(own) : revision });
  }
  return [...named.values()];
}

/** Those items at the revision that was named, or else at their current one. */
async function currentOf(api: OutboxApi, name: ActionName, ids: string[], options: Options) {
  const named = await namedItems(api, name, ids, options);
  return named.map(({ item, revision }) => ({ id: item.id, revision: revision ?? item.revision }));
}

/** For an action that publishes nothing, and so may leave the revision unnamed. */
function decideOnCurrent(name: ActionName, ids: string[], options: Options): Promise<Item[]> {
  const answer = { text: options.reason, owner: options.owner };
  return deciding(name, async (api) => callOnSeveral(api, name, await currentOf(api, name, ids, options), answer));
}

/**
 * A person at a terminal is asked before a hold is lifted, or a post goes after its time. A script cannot be: it is told
 * of a hold on standard error, and the store refuses it a late approval. Returns whether going late was agreed to.
 */
async function confirmApproval(action: ItemAction, items: Item[], { late }: Options): Promise<boolean | undefined> {
  const screen = personsScreen();
  let agreed = late;
  for (const item of items) {
    const prompt = action.prompt(item);
    if (!prompt || !(item.hold || (isLate(item) && !agreed))) continue;
    if (!screen) {
      if (item.hold) printNote(`${holdLine(item)} Approving ${item.id} lifts the hold.`);
      continue;
    }
    if (!(await confirm(process.stdin, screen, confirmationQuestion(action, prompt)))) {
      throw new OutboxError('CONFLICT', `${item.id} ${item.hold ? 'stays on hold' : 'still waits'}.`);
    }
    agreed ||= isLate(item);
  }
  return agreed;
}

async function approve(api: OutboxApi, ids: string[], options: Options): Promise<Item[]> {
  const name = options.always ? 'always' : 'approve';
  const named = await namedItems(api, 'approve', ids, options);
  if (options.always && named.length > 1) throw new OutboxError('INVALID_INPUT', '--always takes one item at a time.');
  for (const { item, revision = 0 } of named)
    if (revision > item.revision) throw new OutboxError('NOT_FOUND', `${item.id} has no revision ${revision}.`);
  const current = named.filter(
    ({ item, revision }) => revision === item.revision && ACTIONS.approve.isOffered(item, []),
  );
  const late = await confirmApproval(
    ACTIONS[name],
    current.map(({ item }) => item),
    options,
  );
  // With the round, the store refuses the approval if a hold has been set since the item was read above.
  const viewed = named.map(({ item: { id, round }, revision }) => ({ id, revision, round }));
  return callOnSeveral(api, name, viewed, { text: options.reason, late });
}

/** Where several people must approve, the action may have been only a vote. */
function voteLine(item: Item): string | undefined {
  const votes = votesLine(item);
  return (
    votes &&
    revealLine(`counted your vote for ${item.id} revision ${item.revision}. ${votes} Nothing is sent until then.`)
  );
}

function publishingLine(done: string, item: Item): string {
  const { id, revision, kind, botKey, scheduled, sendAt = 0 } = item;
  const when = scheduled ? ` on ${localTime(sendAt)}` : '';
  const next =
    kind === 'tool_call'
      ? 'The agent that asked may now run the call, once.'
      : `Nothing was sent from here: a gateway holding the bot ${botKey} publishes it${when}.`;
  return voteLine(item) ?? `${done} ${id} revision ${revision}. ${next}`;
}

const itemFields = (item: Item) => ({ id: item.id, revision: item.revision, item });

/** One item's id is answered with its fields. Several ids, or a group's, are answered with a list of those. */
function report(
  ids: string[],
  items: Item[],
  lineOf: (item: Item) => string,
  fieldsOf: (item: Item) => object = itemFields,
) {
  const fields = items.map(fieldsOf);
  const isOne = ids.length === 1 && ids[0]?.split(':')[0] === items[0]?.id;
  return { json: isOne ? { ...fields[0] } : { items: fields }, text: items.map(lineOf).join('\n') };
}

const SEVERAL = "\nSeveral ids, or a group's, are decided together or not at all. <id>:<n> names one item's revision.";

export const decisionCommands: Declare = (outbox) => {
  outbox
    .command('approve <items...>')
    .description('Approve the revision that you read')
    .addOption(revisionOption('the revision that you read (required)'))
    .option('--always', 'also trust this personality with this destination or recipient; a tool with none, for an hour')
    .option('--late', 'send it now, although its time has passed')
    .option('--reason <text>', 'for the audit log')
    .addHelpText('after', SEVERAL)
    .action(
      printing(async (ids: string[], options: Options) => {
        const unbound = options.revision === undefined && ids.find((id) => !/:[1-9]\d{0,8}$/.test(id));
        if (unbound) {
          throw new OutboxError(
            'INVALID_INPUT',
            `approve needs --revision <n>, because an approval binds one exact text. Read it with \`ethos outbox show ${unbound}\`.`,
          );
        }
        const items = await deciding('approve', (api) => approve(api, ids, options));
        return report(
          ids,
          items,
          (item) =>
            publishingLine('approved', item) +
            (options.always && !item.missingVotes ? `\n${revealLine(trustLine(item))}` : ''),
          ({ id, revision, botKey, votes, missingVotes }) => ({
            id,
            revision,
            botKey,
            approved: !missingVotes,
            ...(missingVotes && { votes, missingVotes }),
          }),
        );
      }),
    );

  outbox
    .command('reject <items...>')
    .description('Reject a draft; the same text is refused for 24 hours')
    .option('--reason <text>', 'the agent is told this', 'rejected from the command line')
    .addOption(ifUnchanged())
    .addHelpText('after', SEVERAL)
    .action(
      printing(async (ids: string[], options: Options) => {
        const items = await decideOnCurrent('reject', ids, options);
        return report(
          ids,
          items,
          ({ id }) => `rejected ${id}. Nothing will be sent.`,
          ({ id }) => ({ id, rejected: true }),
        );
      }),
    );

  outbox
    .command('schedule <item> <time...>')
    .description('Set or move the time of an item or a group, such as "tue 9:00"; "now" removes it')
    .addOption(ifUnchanged())
    .action(
      printing(async (id: string, words: string[], { revision }: Options) => {
        const typed = words.join(' ');
        const items = await deciding('edit', async (api) => {
          const viewed = await currentOf(api, 'edit', [id], { revision });
          return typed.toLowerCase() === 'now'
            ? callOnSeveral(api, 'edit', viewed, { fields: { sendAt: null } })
            : callOnSeveral(api, 'move', viewed, { text: typed });
        });
        return report([id], items, ({ id, revision, sendAt }) => {
          const when = sendAt === undefined ? 'as soon as it is approved' : `on ${localTime(sendAt)}`;
          return `${id} is to go ${when}. Revision ${revision} is waiting for approval.`;
        });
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

  outbox
    .command('edit <item> [text]')
    .description('Write the next revision of an item or a group, from the argument, standard input or $EDITOR')
    .option('--subject <text>', "an email's subject; empty removes it")
    .addOption(new Option('--format <format>', 'how the text is read').choices(['text', 'markdown']))
    .option('--cc <addresses>', 'in place of the present ones; empty removes them', names)
    .option('--bcc <addresses>', "likewise; the account's own stay", names)
    .option('--in-reply-to <id>', 'the message that it answers; empty answers none')
    .option('--attach <path>', 'add a file (repeatable)', repeated)
    .option('--alt <text>', 'the alt text of each added file, in their order (repeatable)', repeated)
    .option('--detach <name>', 'remove a file (repeatable)', repeated)
    .addOption(ifUnchanged())
    .addHelpText('after', '\nWith any of these changes the text stays, unless it is given, or is - for standard input.')
    .action(
      printing(async (id: string, text: string | undefined, options: EditOptions) => {
        const items = await deciding('edit', async (api) => (await import('../edit.ts')).edit(api, id, text, options));
        return report(
          [id],
          items,
          ({ id, revision }) => `edited ${id}: revision ${revision} is waiting for approval. Nothing was approved.`,
        );
      }),
    );

  outbox
    .command('request-change <item>')
    .description('Return a draft to its agent with a note')
    .requiredOption('--reason <text>', 'what to change')
    .addOption(ifUnchanged())
    .action(
      printing(async (id: string, options: Options) => {
        const items = await decideOnCurrent('request-change', [id], options);
        return report(
          [id],
          items,
          ({ id }) => `returned ${id} to its agent. Nothing will be sent until a new revision is approved.`,
        );
      }),
    );

  outbox
    .command('hold <items...>')
    .description('Park a draft, pulling back an approval that is not yet claimed')
    .requiredOption('--reason <text>', 'what it waits for')
    .option('--owner <name>', 'who it waits for (default: you)')
    .addOption(ifUnchanged())
    .addHelpText('after', SEVERAL)
    .action(
      printing(async (ids: string[], options: Options) => {
        const items = await decideOnCurrent('hold', ids, options);
        return report(
          ids,
          items,
          ({ id, hold }) =>
            `held ${id}. Nothing will be sent until it is approved. ${revealLine(lifterLine(hold?.person && hold.owner))}`,
        );
      }),
    );

  outbox
    .command('revoke <item>')
    .description('Withdraw an approval that is not yet claimed')
    .addOption(ifUnchanged())
    .action(
      printing(async (id: string, options: Options) => {
        const items = await decideOnCurrent('revoke', [id], options);
        return report([id], items, ({ id }) => `revoked the approval of ${id}. It is waiting for a decision again.`);
      }),
    );

  outbox
    .command('retry <item>')
    .description('Approve a failed item again')
    .addOption(revisionOption('the revision that you read (default: 1)'))
    .action(
      printing(async (id: string, { revision = 1 }: Options) => {
        const items = await deciding('retry', async (api) =>
          callOnSeveral(api, 'retry', await currentOf(api, 'retry', [id], { revision }), {}),
        );
        return report([id], items, (item) => publishingLine('retrying', item));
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
        const { item } = await deciding(outcome, (api) => ACTIONS[outcome].call(api, { id }, {}));
        const said = {
          delivered: 'recorded that it arrived',
          resend: 'it will be sent again, and may appear twice',
          abandon: 'nothing more will be sent',
        };
        return report(
          [id],
          [item],
          () => (outcome === 'resend' && voteLine(item)) || `resolved ${id}: ${said[outcome]}.`,
        );
      }),
    );
};

import { Option } from 'commander';
import type { Input, OutboxApi, Output } from '../../../shared/api/schemas.ts';
import { destinationLabel } from '../../../shared/describe.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { ACTIONS, type ItemAction } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { readText } from '../arguments.ts';
import type { Commands } from '../command-groups.ts';
import { printing } from '../output.ts';
import { withApi } from '../reach.ts';
import { itemsNamed, membersOf } from '../several.ts';

type Options = Pick<Input<'amend'>, 'format' | 'note'>;

type Change = Omit<Input<'amend'>, 'id'>;

/** The post, or those of the group that can take the amendment. `skipped` says which of the group cannot. */
async function postsNamed(api: OutboxApi, id: string, action: ItemAction) {
  if (!id.startsWith('grp_')) return { ids: [id], skipped: [] };
  const [offered, members] = await Promise.all([itemsNamed(api, id, action), membersOf(api, id)]);
  const ids = offered.map((item) => item.id);
  const skipped = members
    .filter((item) => !ids.includes(item.id))
    .map((item) =>
      revealLine(`Left out, as it cannot be ${action.participle} now: ${item.id}, ${destinationLabel(item)}`),
    );
  return { ids, skipped };
}

function report({ item, message }: Output<'amend'>): string {
  const lines = message.split('\n').map(revealLine);
  if (item.state === 'failed') throw new OutboxError('CONFLICT', lines.join(' '));
  const waits = item.state === 'awaiting_approval' || item.state === 'awaiting_review';
  return waits
    ? `proposed ${item.id}, a ${item.amends?.kind} of ${item.amends?.id}. Nothing changes in the chat until it is approved.\nRead it:  ethos outbox show ${item.id}`
    : lines.join('\n');
}

/** One amendment for each post, in turn. A refusal stops the rest, and says what came before it. */
async function amendEach(api: OutboxApi, id: string, posts: Awaited<ReturnType<typeof postsNamed>>, change: Change) {
  const items: Item[] = [];
  const reports: string[] = [];
  for (const post of posts.ids) {
    try {
      const answer = await api.amend({ id: post, ...change });
      reports.push(report(answer));
      items.push(answer.item);
    } catch (error) {
      for (const line of reports) console.error(line);
      throw error;
    }
  }
  const item = items[0] as Item;
  const json = id.startsWith('grp_') ? { items } : { id: item.id, revision: item.revision, item };
  return { json, text: [...reports, ...posts.skipped].join('\n') };
}

async function correct(api: OutboxApi, id: string, given: string | undefined, options: Options) {
  const posts = await postsNamed(api, id, ACTIONS.correct);
  const propose = (body: string) => amendEach(api, id, posts, { body, ...options });
  if (given !== undefined && given !== '-') return propose(given);
  if (given === '-' || !process.stdin.isTTY) return propose(await readText(process.stdin));
  const [{ item, revision }, { editInEditor }] = await Promise.all([
    api.show({ id: posts.ids[0] as string }),
    import('../editor.ts'),
  ]);
  return editInEditor(item.amended?.text ?? revision.text, propose);
}

async function unsend(api: OutboxApi, id: string, options: Options) {
  return amendEach(api, id, await postsNamed(api, id, ACTIONS.unsend), { delete: true, ...options });
}

export const amendCommands: Commands = ({ outbox }) => {
  outbox
    .command('correct <item> [text]')
    .description("Propose to replace a sent post's text, from the argument, standard input or $EDITOR")
    .addOption(
      new Option('--format <format>', "how the text is read; by default, as the post's").choices(['text', 'markdown']),
    )
    .option('--note <text>', 'why, for the approver')
    .action(
      printing((id: string, text: string | undefined, options: Options) =>
        withApi((api) => correct(api, id, text, options)),
      ),
    );

  outbox
    .command('unsend <item>')
    .description('Propose to delete a sent post, with all of its messages and files')
    .option('--note <text>', 'why, for the approver')
    .action(printing((id: string, options: Options) => withApi((api) => unsend(api, id, options))));
};

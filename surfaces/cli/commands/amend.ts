import { Option } from 'commander';
import type { Input, OutboxApi, Output } from '../../../shared/api/schemas.ts';
import { destinationLabel } from '../../../shared/describe.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { ACTIONS, type ItemAction } from '../../../shared/model/actions.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import type { Declare } from '../declare.ts';
import { withNewText } from '../editor.ts';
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

function report({ item, items = [item], message }: Output<'amend'>): string {
  const lines = message.split('\n').map(revealLine);
  if (items.some(({ state }) => state === 'failed')) throw new OutboxError('CONFLICT', lines.join(' '));
  if (!items.every(({ state }) => state === 'awaiting_approval' || state === 'awaiting_review'))
    return lines.join('\n');
  const id = item.groupId ?? item.id;
  const posts = items.map(({ amends }) => amends?.id).join(', ');
  return `proposed ${id}, a ${item.amends?.kind} of ${posts}. Nothing changes in the chat until it is approved.\nRead it:  ethos outbox show ${id}`;
}

async function amendAll(api: OutboxApi, id: string, posts: Awaited<ReturnType<typeof postsNamed>>, change: Change) {
  const [first = id, ...also] = posts.ids;
  const answer = await api.amend({ id: first, ...(also.length > 0 && { also }), ...change });
  const { item, items = [item] } = answer;
  const json = id.startsWith('grp_') ? { items } : { id: item.id, revision: item.revision, item };
  return { json, text: [report(answer), ...posts.skipped].join('\n') };
}

async function correct(api: OutboxApi, id: string, given: string | undefined, options: Options) {
  const posts = await postsNamed(api, id, ACTIONS.correct);
  async function current() {
    const { item, revision } = await api.show({ id: posts.ids[0] as string });
    return item.amended?.text ?? revision.text;
  }
  return withNewText(given, current, (body) => amendAll(api, id, posts, { body, ...options }));
}

async function unsend(api: OutboxApi, id: string, options: Options) {
  return amendAll(api, id, await postsNamed(api, id, ACTIONS.unsend), { delete: true, ...options });
}

export const amendCommands: Declare = (outbox) => {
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

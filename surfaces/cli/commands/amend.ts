import { Option } from 'commander';
import type { Input, OutboxApi, Output } from '../../../shared/api/schemas.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { readText } from '../arguments.ts';
import type { Commands } from '../command-groups.ts';
import { printing } from '../output.ts';
import { withApi } from '../reach.ts';

type Options = Pick<Input<'amend'>, 'format' | 'note'>;

async function correct(api: OutboxApi, id: string, given: string | undefined, options: Options) {
  const propose = (body: string) => api.amend({ id, body, ...options });
  if (given !== undefined && given !== '-') return propose(given);
  if (given === '-' || !process.stdin.isTTY) return propose(await readText(process.stdin));
  const [{ item, revision }, { editInEditor }] = await Promise.all([api.show({ id }), import('../editor.ts')]);
  return editInEditor(item.amended?.text ?? revision.text, propose);
}

async function proposing(propose: (api: OutboxApi) => Promise<Output<'amend'>>) {
  const { item, message } = await withApi(propose);
  const lines = message.split('\n').map(revealLine);
  if (item.state === 'failed') throw new OutboxError('CONFLICT', lines.join(' '));
  const waits = item.state === 'awaiting_approval' || item.state === 'awaiting_review';
  const text = waits
    ? `proposed ${item.id}, a ${item.amends?.kind} of ${item.amends?.id}. Nothing changes in the chat until it is approved.\nRead it:  ethos outbox show ${item.id}`
    : lines.join('\n');
  return { json: { id: item.id, revision: item.revision, item }, text };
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
        proposing((api) => correct(api, id, text, options)),
      ),
    );

  outbox
    .command('unsend <item>')
    .description('Propose to delete a sent post, with all of its messages and files')
    .option('--note <text>', 'why, for the approver')
    .action(
      printing((id: string, options: Options) => proposing((api) => api.amend({ id, delete: true, ...options }))),
    );
};

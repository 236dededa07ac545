import { OutboxError } from '../../../shared/errors.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { duration, names, readText, repeated } from '../arguments.ts';
import { uploadAttached } from '../attach.ts';
import type { Commands } from '../command-groups.ts';
import { printing } from '../output.ts';
import { remoteApi } from '../reach.ts';

interface Options {
  attach?: string[];
  alt?: string[];
  expiresIn?: number;
  personality?: string;
}

export const sendCommand: Commands = ({ root }) => {
  root
    .command('send <platform:target> [text]')
    .description('Propose a message through the HTTP API; the text is standard input if absent')
    .option('--thread <id>', 'a thread or forum topic')
    .option('--subject <text>', "an email's subject")
    .option('--format <format>', 'markdown, or text (the default), which is sent exactly as it is')
    .option('--attach <path>', 'an image or a file (repeatable)', repeated)
    .option('--alt <text>', 'the alt text of each file, in their order (repeatable)', repeated)
    .option('--in-reply-to <id>', "a sent item's id, a platform's message id or an email's Message-ID")
    .option('--cc <addresses>', 'for email (repeatable)', names)
    .option('--bcc <addresses>', 'for email (repeatable)', names)
    .option('--link-preview', 'show a preview of a link')
    .option('--mentions', 'let mentions notify people')
    .option('--context <text>', 'what this answers: shown to the approver, and never sent')
    .option('--bot <id>', 'which bound bot sends it, when there are several')
    .option('--note <text>', 'for the approver')
    .option('--uncertainty <text>', 'what the sender is unsure of')
    .option('--data-class <name>', 'what kind of data it holds')
    .option('--event-id <id>', 'the event that led to it')
    .option('--expires-in <age>', 'a shorter deadline, such as 30m', duration('--expires-in'))
    .option('--personality <id>', 'who is sending (host keys only)')
    .option('--idempotency-key <key>', 'makes running this command again safe')
    .action(
      printing(async (destination: string, text: string | undefined, flags: Options) => {
        const { expiresIn, attach, alt, ...options } = flags;
        const [, platform, target] = /^([^:]+):(.+)$/s.exec(destination) ?? [];
        if (!platform || !target) {
          throw new OutboxError(
            'INVALID_INPUT',
            `A destination is <platform>:<target>, such as telegram:-100123; got "${destination}".`,
          );
        }
        const api = await remoteApi();
        if (text === undefined && process.stdin.isTTY) process.stderr.write('Type the text, then Ctrl-D.\n');
        const body = text ?? (await readText(process.stdin));
        const expiresInSeconds = expiresIn === undefined ? undefined : Math.ceil(expiresIn / 1000);
        const attachments = await uploadAttached(api, { attach, alt }, options.personality);
        const proposal = await api.propose({ ...options, platform, target, body, attachments, expiresInSeconds });
        if (proposal.item.state === 'failed') throw new OutboxError('CONFLICT', proposal.message);
        return { json: proposal, text: revealLine(proposal.message) };
      }),
    );
};

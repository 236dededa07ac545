import type { Command } from 'commander';
import { requirePermission } from '../../../shared/api/routes.ts';
import type { OutboxApi, Output } from '../../../shared/api/schemas.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { isPlatform } from '../../../shared/platforms/platform.ts';
import { reveal } from '../../../shared/text/invisible.ts';
import { durationInSeconds, names, readText, repeated } from '../arguments.ts';
import type { Declare } from '../declare.ts';
import { asLines, printing, printNote, table } from '../output.ts';
import { remoteApi, withApi } from '../reach.ts';
import { localTime, timeFlag } from '../times.ts';

interface Flags {
  to?: string[];
  sendAt?: string;
  attach?: string[];
  alt?: string[];
  expiresIn?: number;
  personality?: string;
}

type Words = [first: string | undefined, second: string | undefined];

function withDraftFlags(command: Command): Command {
  return command
    .option('--to <destinations>', 'one or several, in place of the first argument (repeatable)', names)
    .option('--send-at <time>', 'send it later, such as "tue 9:00" or an ISO time')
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
    .option('--expires-in <age>', 'a shorter deadline, such as 30m', durationInSeconds('--expires-in'))
    .option('--idempotency-key <key>', 'makes running this command again safe')
    .addHelpText('after', '\nA destination is a name from the config, or <platform>:<target>.');
}

async function looksLikeDestination(api: OutboxApi, word: string, { personality }: Flags): Promise<boolean> {
  if (/\s/.test(word)) return false;
  if (isPlatform(/^(\w+):/.exec(word)?.[1] ?? '')) return true;
  return (await api.destinations({ personality })).destinations.some(({ name }) => name === word);
}

async function whereAndText(api: OutboxApi, [first, second]: Words, flags: Flags) {
  if (flags.to) {
    // In `send news --to team < file`, "news" would otherwise be posted in place of the file.
    if (second === undefined && !(first && (await looksLikeDestination(api, first, flags))))
      return { where: { to: flags.to.length > 1 ? flags.to : flags.to[0] }, text: first };
    throw new OutboxError('INVALID_INPUT', `With --to, the only argument is the text. Put "${first}" in --to as well.`);
  }
  if (first === undefined) {
    throw new OutboxError('INVALID_INPUT', "Say where it goes: a destination's name, or such as telegram:-100123.");
  }
  const [, platform, target] = /^([^:,]+):(.+)$/s.exec(first) ?? [];
  // A mail's display name may hold a comma.
  const isList = first.includes(',') && platform !== 'email';
  return { where: isList ? { to: names(first) } : platform ? { platform, target } : { to: first }, text: second };
}

async function draftOf(api: OutboxApi, operation: 'propose' | 'compose', words: Words, flags: Flags) {
  const { expiresIn: expiresInSeconds, attach, alt, to: _to, sendAt: typed, ...options } = flags;
  const { where, text } = await whereAndText(api, words, flags);
  const sendAt = await timeFlag('--send-at', typed);
  // A key with the wrong role is told so before a text is typed or a file is uploaded for nothing.
  if (text === undefined || attach) requirePermission(await api.whoami({}), operation);
  if (text === undefined && process.stdin.isTTY) printNote('Type the text, then Ctrl-D.');
  const body = text ?? (await readText(process.stdin));
  const { uploadAttached } = await import('../attach.ts');
  const attachments = await uploadAttached(api, { attach, alt }, options.personality);
  return { ...options, ...where, body, sendAt, attachments, expiresInSeconds };
}

function receiptOf(proposal: Output<'propose'>) {
  const { item, items = [item], message } = proposal;
  if (items.some(({ state }) => state === 'failed')) throw new OutboxError('CONFLICT', message);
  const text = asLines(
    reveal(message),
    item.sendAt !== undefined && `Its time: ${localTime(item.sendAt)}.`,
    items.length > 1 && `Its group: ${items.at(-1)?.groupId ?? item.groupId}.`,
  );
  return { json: proposal, text };
}

export const sendCommand: Declare = (command) => {
  withDraftFlags(command.arguments('[destination] [text]'))
    .option('--personality <id>', 'who is sending (host keys only)')
    .action(
      printing(async (first: Words[0], second: Words[1], flags: Flags) => {
        const api = await remoteApi();
        return receiptOf(await api.propose(await draftOf(api, 'propose', [first, second], flags)));
      }),
    );
};

export const writingCommands: Declare = (outbox) => {
  withDraftFlags(outbox.command('compose [destination] [text]'))
    .description('Write a draft yourself, as a personality; it takes the ordinary path')
    .requiredOption('--personality <id>', 'whose draft it is')
    .action(
      printing((first: Words[0], second: Words[1], flags: Flags & { personality: string }) =>
        withApi(async (api) => {
          const draft = await draftOf(api, 'compose', [first, second], flags);
          return receiptOf(await api.compose({ ...draft, personality: flags.personality }));
        }),
      ),
    );

  outbox
    .command('destinations')
    .description('List where drafts may go')
    .option('--personality <id>', "only this personality's")
    .action(
      printing(async (filter: { personality?: string }) => {
        const json = await withApi((api) => api.destinations(filter));
        const rows = [
          ...json.destinations.map(({ name, title, to, description }) => [
            name ?? '-',
            title ?? '-',
            to,
            description ?? '',
          ]),
          ...json.patterns.map((pattern) => ['-', '-', pattern, 'any that fits']),
        ];
        const none = 'There are none. Allow a target in messaging.json, and bind a bot of its platform.';
        return { json, text: table(['NAME', 'TITLE', 'TO', 'DESCRIPTION'], rows, none) };
      }),
    );
};

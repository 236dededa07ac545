// Who a mail goes to. The envelope decides that, as it does on any server; the headers only say who is shown.
import type { AddressObject, ParsedMail } from 'mailparser';
import { OutboxError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { canonicalAddress } from '../../shared/platforms/email.ts';
import { quoted, type Submission } from '../intake/submission.ts';

export function addressesIn(header: AddressObject | AddressObject[] = []): string[] {
  const entries = [header].flat().flatMap(({ value }) => value.flatMap((entry) => entry.group ?? [entry]));
  return entries.flatMap(({ address }) => (address ? canonicalAddress(address) : []));
}

export function recipientsOf(
  mail: ParsedMail,
  envelope: string[],
  { notes, dropped }: Pick<Submission, 'notes' | 'dropped'>,
): Pick<Submission['fields'], 'to' | 'cc' | 'bcc'> {
  const given = new Map(envelope.map((address) => [canonicalAddress(address), address]));
  const named = new Set([...addressesIn(mail.to), ...addressesIn(mail.cc)]);
  const [target, ...cc] = [...named].flatMap((address) => given.get(address) ?? []);
  const bcc = [...given].flatMap(([canonical, address]) => (named.has(canonical) ? [] : address));
  for (const address of named) {
    if (!given.has(address)) dropped.push(`${quoted(address)} in its headers, to whom it was not sent`);
  }
  if (target) {
    if (addressesIn(mail.to).filter((address) => given.has(address)).length > 1)
      notes.push('A mail has one To, so the others are in Cc.');
    return { to: `email:${target}`, cc, bcc };
  }
  // Every recipient is blind. Putting one in To would show that one to the others, so each gets a mail of their own.
  if (bcc.length > LIMITS.destinations) {
    const fix = 'Name one of them in To, or send it in batches.';
    throw new OutboxError('INVALID_INPUT', `A mail with only blind recipients may have ${LIMITS.destinations}. ${fix}`);
  }
  const each = bcc.map((address) => `email:${address}`);
  return { to: each.length === 1 ? each[0] : each };
}

// An email's recipients beyond its target: those that the draft copies, and those that its account adds to every mail.
import type { Bot } from '../config/config.ts';
import type { Source } from '../model/source.ts';
import { recipientsOf } from '../platforms/address.ts';
import { canonicalAddress } from '../platforms/email.ts';
import type { Address } from '../platforms/platform-facts.ts';

/** Each address that is not among `known`, once, however its case is spelt. */
function without(addresses: string[] = [], known: string[]): string[] {
  const all = [...known, ...addresses].map(canonicalAddress);
  return addresses.filter((address, index) => all.indexOf(canonicalAddress(address)) === known.length + index);
}

const unlessNone = (addresses: string[]) => (addresses.length > 0 ? addresses : undefined);

/** The source with its account's bcc and Reply-To, and with each recipient named once. */
export function withAddressing(source: Source, chatId: string, bot: Bot | undefined): Source {
  const cc = without(source.cc, [chatId]);
  const bcc = without([...(source.bcc ?? []), ...(bot?.addressing?.bcc ?? [])], [chatId, ...cc]);
  const replyAddress = bot ? bot.addressing?.replyTo : source.replyAddress;
  return { ...source, cc: unlessNone(cc), bcc: unlessNone(bcc), replyAddress };
}

/** Whether the draft copies anyone. The account's own bcc is the operator's choice, and does not count. */
export function copiesOthers(address: Address, bot: Bot | undefined): boolean {
  return without(recipientsOf(address), [address.chatId, ...(bot?.addressing?.bcc ?? [])]).length > 0;
}

/** What the account now adds to every mail and this revision lacks. Adding it here would send what nobody approved. */
export function missingAddressing(revision: Address & Pick<Source, 'replyAddress'>, { addressing }: Bot) {
  const bcc = without(addressing?.bcc, recipientsOf(revision));
  if (bcc.length > 0) return `bcc ${bcc.join(', ')}`;
  const replyTo = addressing?.replyTo;
  return replyTo && replyTo !== revision.replyAddress ? `replyTo ${replyTo}` : undefined;
}

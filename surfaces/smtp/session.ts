// What the listener does at each step of an SMTP session. The key is looked up anew at each, so revoking it ends the session.
import { principalOf, proofOf } from '../../queues/access/keys.ts';
import type { Outbox, Request } from '../../queues/outbox.ts';
import { checkAddress } from '../../shared/draft.ts';
import { hasCode, OutboxError } from '../../shared/errors.ts';
import { botsFor, chooseSender, refuseIfBroken, refuseUnlessAllowed } from '../../shared/gate/gate.ts';
import { producerOf } from '../../shared/principal.ts';
import { submit } from '../intake/submit.ts';
import { readMail } from './read-mail.ts';

export interface Login {
  /** It may name the bot. Any other name is ignored. */
  username: string;
  key: string;
}

export async function signIn({ store, config }: Outbox, { username, key }: Login) {
  const principal = await principalOf(store, proofOf(key));
  if (principal.role !== 'agent')
    throw new OutboxError(
      'UNAUTHENTICATED',
      `The password must be an agent key; this one's role is ${principal.role}.`,
    );
  const request: Request = { store, config, principal };
  const personalityId = producerOf(principal, {});
  const bot = botsFor(config.current(), personalityId, 'email').find((one) => one.key === username)?.key;
  return { request, personalityId, bot };
}

export async function checkRecipient(outbox: Outbox, login: Login, address: string): Promise<void> {
  const { personalityId, bot } = await signIn(outbox, login);
  const config = outbox.config.current();
  const send = { ...checkAddress({ platform: 'email', target: address }), personalityId };
  refuseIfBroken(config, personalityId);
  refuseUnlessAllowed(config, send);
  if (!bot && botsFor(config, personalityId, 'email').length > 1)
    throw new OutboxError('INVALID_INPUT', "Several email bots are bound. Sign in with one's id as the user name.");
  chooseSender(config, send, bot);
}

/** Returns the ids of the items, once they are stored. */
export async function takeMail(outbox: Outbox, login: Login, raw: Buffer, envelope: string[]): Promise<string[]> {
  const { request, bot } = await signIn(outbox, login);
  const mail = await readMail(raw, envelope);
  return submit(request, { ...mail, fields: { ...mail.fields, bot } }).catch((error) => {
    if (!hasCode(error, 'CONFLICT')) throw error;
    throw new OutboxError(
      'CONFLICT',
      'This Message-ID was already used for a mail to these recipients. Give it a new one.',
    );
  });
}

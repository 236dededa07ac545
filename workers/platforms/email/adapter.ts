import { Readable } from 'node:stream';
import { domainToASCII } from 'node:url';
import parseAddresses from 'nodemailer/lib/addressparser';
import type { Credentials } from '../../../shared/config/config.ts';
import { email } from '../../../shared/platforms/email.ts';
import type { Adapter } from '../adapter.ts';
import { guarded } from '../guarded.ts';
import { compose } from './compose.ts';
import { passwordLogin } from './login.ts';
import { oauthLogin, oauthProblem } from './oauth.ts';
import { type Acceptance, type RecipientReplies, reasonToWithhold, receiptOf, smtpFailure } from './replies.ts';
import { smtpSessions } from './smtp-sessions.ts';

/** The bare address, if `from` holds exactly one. */
function senderIn(from: string): string | undefined {
  const [first, second] = parseAddresses(from);
  return second || email.addressProblem({ chatId: first?.address ?? '' }) ? undefined : first?.address;
}

function misconfigured(cause: string): Adapter {
  const send = async () => ({ kind: 'not_sent', badToken: true, cause }) as const;
  return { send, sendNotice: send, identify: () => Promise.reject(new Error(cause)), close() {} };
}

export function openEmail({ url, from, heloName, oauth, bcc: accountBcc = [] }: Credentials['email']): Adapter {
  const server = new URL(url);
  const sender = senderIn(from);
  // The library would send such mail from the null address, as if it were a bounce.
  if (!sender) return misconfigured("The email account's `from` must be one address, such as News <news@example.com>.");
  const problem = oauth && oauthProblem(oauth, server);
  if (problem) return misconfigured(`The email account ${problem}.`);

  const login = oauth ? oauthLogin(oauth, server, sender) : passwordLogin(server);
  // Left to itself the library greets as [127.0.0.1] on a host whose name has no dot, which relays refuse.
  const sessions = smtpSessions(server, heloName ?? domainToASCII(sender.replace(/^.*@/, '')), login);

  return guarded('The mail server', (error) => smtpFailure(error, login), {
    async send(post, signal, context) {
      // The library would turn a comma into a second recipient, and alter a subject that spans lines.
      const problem = email.addressProblem(post);
      if (problem) return { kind: 'refused', cause: problem };

      const { envelope, messageId, stream } = compose(from, post, (file) => context.readFile(file));
      let handedOver = false;
      // The library reads this only after the server has answered each recipient and has asked for the body.
      // If it throws, the connection is closed before the end of the body, and the server delivers nothing.
      async function* body() {
        const withheld = reasonToWithhold(envelope as RecipientReplies, accountBcc);
        if (withheld) throw withheld;
        yield* stream();
        handedOver = true;
      }
      try {
        const accepted = await sessions.use<Acceptance>(signal, (connection, done) =>
          connection.send(envelope, Readable.from(body(), { objectMode: false }), done),
        );
        return { kind: 'sent', receipt: receiptOf(accepted ?? {}, messageId, login) };
      } catch (error) {
        return smtpFailure(error, login, post, handedOver);
      }
    },

    async identify(signal) {
      await sessions.use(signal, (connection, done) => connection.reset(done));
      return { handle: from, ...(!oauth && !server.username && { withoutLogin: true }) };
    },
    close: sessions.close,
  });
}

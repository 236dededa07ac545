import { Readable } from 'node:stream';
import { domainToASCII } from 'node:url';
import parseAddresses from 'nodemailer/lib/addressparser';
import MailComposer from 'nodemailer/lib/mail-composer';
import type { Credentials } from '../../../shared/config/config.ts';
import type { Post } from '../../../shared/model/post.ts';
import { email } from '../../../shared/platforms/email.ts';
import type { Adapter } from '../adapter.ts';
import { guarded } from '../guarded.ts';
import { passwordLogin } from './login.ts';
import { oauthLogin, oauthProblem } from './oauth.ts';
import { replacedMessageId, smtpFailure } from './replies.ts';
import { smtpSessions } from './smtp-sessions.ts';

/** The Message-ID is the same on every attempt, so a recipient's software can tell a second copy for what it is. */
async function compose(from: string, { itemId, revision, part, chatId, subject, text }: Post) {
  const message = new MailComposer({ from, to: { name: '', address: chatId }, subject, text }).compile();
  const envelope = message.getEnvelope();
  const messageId = `<${itemId}.${revision}.${part}@${String(envelope.from).split('@').at(-1)}>`;
  message.setHeader('Message-ID', messageId);
  return { envelope, messageId, bytes: await message.build() };
}

/** The bare address, if `from` holds exactly one. */
function senderIn(from: string): string | undefined {
  const [first, second] = parseAddresses(from);
  return second || email.addressProblem({ chatId: first?.address ?? '' }) ? undefined : first?.address;
}

function misconfigured(cause: string): Adapter {
  const send = async () => ({ kind: 'not_sent', badToken: true, cause }) as const;
  return { send, sendNotice: send, identify: () => Promise.reject(new Error(cause)), close() {} };
}

export function openEmail({ url, from, heloName, oauth }: Credentials['email']): Adapter {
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
    async send(post, signal) {
      // The library would turn a comma into a second recipient, and alter a subject that spans lines.
      const problem = email.addressProblem(post);
      if (problem) return { kind: 'refused', cause: problem };

      const { envelope, messageId, bytes } = await compose(from, post);
      let bodyStarted = false;
      // The library reads this only after the server has asked for the body.
      const body = new Readable({
        read() {
          bodyStarted = true;
          this.push(bytes);
          this.push(null);
        },
      });
      try {
        const accepted = await sessions.use<{ response?: string }>(signal, (connection, done) =>
          connection.send(envelope, body, done),
        );
        return { kind: 'sent', receipt: { messageId: replacedMessageId(accepted?.response) ?? messageId } };
      } catch (error) {
        return smtpFailure(error, login, bodyStarted ? post : undefined);
      }
    },

    async identify(signal) {
      await sessions.use(signal, (connection, done) => connection.reset(done));
      return { handle: from };
    },
    close: sessions.close,
  });
}

import { unescape as percentDecode } from 'node:querystring';
import type SMTPConnection from 'nodemailer/lib/smtp-connection';

/** How an account signs in to its mail server. */
export interface Login {
  /** Absent for a relay that takes no login. */
  auth?: SMTPConnection.AuthenticationType;
  /** What to do when the server refuses it. */
  fix: string;
  /** The credentials, in each form in which they are sent. */
  secrets(): string[];
  onRefused?(): void;
}

export function passwordLogin(server: URL): Login {
  const user = percentDecode(server.username);
  const pass = percentDecode(server.password);
  const encoded = [pass, `\0${user}\0${pass}`].map((text) => Buffer.from(text).toString('base64'));
  return {
    auth: user ? { user, pass } : undefined,
    fix: "Check the user and password in the account's url. If the server takes no passwords, set its oauth keys.",
    secrets: () => (user ? [pass, ...encoded] : []),
  };
}

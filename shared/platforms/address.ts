import { OutboxError } from '../errors.ts';
import type { Address, Replies } from './platform-facts.ts';

export function subjectProblem(label: string, { subject, cc, bcc }: Address): string | undefined {
  if (cc?.length || bcc?.length) return `${label} messages have no cc or bcc; only email does. Leave them out.`;
  if (subject === undefined) return undefined;
  return `${label} messages have no subject; only email does. Leave it out, or put it in the text.`;
}

export function threadProblem(label: string, { threadId }: Address): string | undefined {
  return threadId === undefined ? undefined : `${label} has no threads to post in. Leave the thread out.`;
}

/** `"#general" is not a Slack channel id. <how to find one>`, unless the value is absent or fits. */
export function shapeProblem(value: string | undefined, shape: RegExp, what: string, fix: string): string | undefined {
  return value === undefined || shape.test(value) ? undefined : `${JSON.stringify(value)} is not ${what}. ${fix}`;
}

/** For a platform where a message's id is all that a reply needs. */
export function parentById(shape: RegExp, what: string, fix: string): Replies['parentOf'] {
  return (messageId) => {
    const problem = shapeProblem(messageId, shape, `one of our items' ids, or ${what}`, fix);
    if (problem) throw new OutboxError('INVALID_INPUT', `inReplyTo: ${problem}`);
    return { messageId };
  };
}

/** Everyone who gets the post: the chat, then those who are copied. */
export function recipientsOf({ chatId, cc = [], bcc = [] }: Address): string[] {
  return [chatId, ...cc, ...bcc];
}

// From the body of a webhook to a draft.
import { OutboxError } from '../../shared/errors.ts';
import type { Service } from './answers.ts';
import { DISCORD_CONTENT, fromDiscord } from './discord.ts';
import type { Body } from './read-body.ts';
import { fromSlack } from './slack.ts';
import type { Submission } from './submission.ts';
import { writeDraft } from './write.ts';

/** One address serves both services, so the payload's fields tell which it is meant for. */
export function serviceOf({ payload, files }: Body): Service {
  if (payload.has('text') || payload.has('blocks')) return 'slack';
  return files.length > 0 || DISCORD_CONTENT.some((key) => key in payload.values) ? 'discord' : 'slack';
}

export function convert({ payload, files }: Body, service: Service): Submission {
  const converted = service === 'slack' ? fromSlack(payload) : fromDiscord(payload);
  const fields = writeDraft(converted);
  if (fields.body === '' && files.length === 0) {
    const expected = "Slack's text, blocks or attachments, or Discord's content, embeds or files";
    throw new OutboxError('INVALID_INPUT', `The payload has no text. Send ${expected}.`);
  }
  return { fields, files, notes: converted.notes, dropped: converted.dropped };
}

// Turns the fields of a request into a revision: a draft's first, or the next one, where a field left out stays as it was.
import type { Input } from '../shared/api/schemas.ts';
import { checkAddress, renderSource } from '../shared/draft.ts';
import { refuseUnlessAllowed } from '../shared/gate.ts';
import { type NewRevision, newRevision } from '../shared/model/revision.ts';
import type { Source } from '../shared/model/source.ts';
import type { PostAction } from '../shared/model/stored-item.ts';
import { withAddressing } from '../shared/recipients.ts';
import { resolveAttachments } from './files/stored-file.ts';
import type { Request } from './outbox.ts';
import { resolveReply } from './replies.ts';

export type SourceFields = Omit<Input<'preview'>, 'id'>;

export interface Poster {
  personality: string;
  action: PostAction;
}

const unlessNone = <Value>(list: Value[] | undefined) => (list?.length ? list : undefined);

/** Adds what the bot's account puts on every mail. Any revision may copy someone new, so each meets the allowlist. */
function addressed(request: Request, { personality, action }: Poster, given: Source): Source {
  const config = request.config.current();
  const source = withAddressing(given, action.chat, config.bots.get(action.bot));
  if (!source.cc && !source.bcc) return source;
  const address = checkAddress({ platform: action.platform, target: action.chat }, source);
  refuseUnlessAllowed(config, { ...address, personalityId: personality, botKey: action.bot });
  return source;
}

/** An empty value, or a default one, clears its field. */
export async function sourceOf(
  request: Request,
  poster: Poster,
  fields: SourceFields,
  before: Source = { text: '' },
): Promise<Source> {
  const { attachments, inReplyTo } = fields;
  const files = attachments && (await resolveAttachments(request.store, poster.personality, attachments));
  const parent = inReplyTo && (await resolveReply(request.store, poster, inReplyTo));
  return addressed(request, poster, {
    text: fields.body ?? before.text,
    format: (fields.format ?? before.format) === 'markdown' ? 'markdown' : undefined,
    subject: (fields.subject ?? before.subject) || undefined,
    attachments: unlessNone(files ?? before.attachments),
    replyTo: (parent ?? before.replyTo) || undefined,
    cc: fields.cc ?? before.cc,
    bcc: fields.bcc ?? before.bcc,
    replyAddress: before.replyAddress,
    linkPreview: (fields.linkPreview ?? before.linkPreview) || undefined,
    mentions: (fields.mentions ?? before.mentions) || undefined,
  });
}

export async function revisionOf(poster: Poster, source: Source): Promise<NewRevision> {
  const { platform, chat, thread } = poster.action;
  checkAddress({ platform, target: chat, thread }, source);
  return newRevision(poster, source, await renderSource(source, platform));
}

// Turns the fields of a request into a revision: a draft's first, or the next one, where a field left out stays as it was.
import type { Input } from '../shared/api/schemas.ts';
import { timeIn } from '../shared/config/config.ts';
import { checkAddress, renderSource } from '../shared/draft.ts';
import { OutboxError } from '../shared/errors.ts';
import { refuseUnlessAllowed } from '../shared/gate/gate.ts';
import { withAddressing } from '../shared/gate/recipients.ts';
import { DAY, LIMITS, MINUTE } from '../shared/limits.ts';
import { type NewRevision, newRevision } from '../shared/model/revision.ts';
import type { Source } from '../shared/model/source.ts';
import type { PostAction } from '../shared/model/stored-item.ts';
import { FACTS } from '../shared/platforms/facts.ts';
import { isPlatform } from '../shared/platforms/platform.ts';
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
    sendAt: fields.sendAt === null ? undefined : (fields.sendAt ?? before.sendAt),
  });
}

export type Render = typeof renderSource;

/** For one request: the items of a group mostly share their source, which is then rendered once for each platform. */
export function sharedRender(): Render {
  const renderings = new Map<string, ReturnType<Render>>();
  return (source, platform) => {
    const key = platform + JSON.stringify(source);
    const rendering = renderings.get(key) ?? renderSource(source, platform);
    renderings.set(key, rendering);
    return rendering;
  };
}

export async function revisionOf(poster: Poster, source: Source, render: Render): Promise<NewRevision> {
  const { platform, chat, thread } = poster.action;
  checkAddress({ platform, target: chat, thread }, source);
  return newRevision(poster, source, await render(source, platform));
}

/** What the nth of several destinations takes. A subject and copies go to those that have them, if any does. */
export function fieldsFor<Fields extends SourceFields>(fields: Fields, platforms: string[], nth: number): Fields {
  const isMail = (platform = '') => isPlatform(platform) && FACTS[platform].hasHeaders;
  return isMail(platforms[nth]) || !platforms.some(isMail)
    ? fields
    : { ...fields, subject: undefined, cc: undefined, bcc: undefined };
}

export async function checkSendAt(
  { store, config }: Request,
  sendAt: number | null | undefined,
  deadline?: number,
  expiresInMs?: number,
) {
  if (typeof sendAt !== 'number') return;
  const now = await store.now();
  const last = expiresInMs === undefined ? deadline : now + expiresInMs;
  const timeOf = (at: number) => timeIn(config.current(), at);
  const problem =
    // The caller's clock may be a little behind.
    (sendAt < now - MINUTE && `has passed: it is now ${timeOf(now)}. Leave it out to send at once`) ||
    (sendAt > now + LIMITS.scheduleDays * DAY && `is more than ${LIMITS.scheduleDays} days ahead`) ||
    (last !== undefined && sendAt >= last && `is after the draft's own deadline, ${timeOf(last)}`);
  if (problem) throw new OutboxError('INVALID_INPUT', `sendAt: ${timeOf(sendAt)} ${problem}.`);
}

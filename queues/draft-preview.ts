import { previewOf } from '../shared/model/revision.ts';
import { producerOf } from '../shared/principal.ts';
import { admitDraft } from './admission.ts';
import { checkDraft } from './messages.ts';
import type { Handler } from './outbox.ts';

/** Takes a draft through the same gate as `compose`, so a refusal shows while the person is still typing. */
export const previewDraft: Handler<'previewDraft'> = async (request, input) => {
  const { drafts } = await admitDraft(request, producerOf(request.principal, input), input);
  const checks = await Promise.all(drafts.map((draft) => checkDraft(request, draft, input)));
  const previews = drafts.flatMap(({ item: { action, content, gate }, revision }, nth) => {
    if (action.kind === 'tool') return [];
    const route = { platform: action.platform, chatId: action.chat, botKey: action.bot };
    return {
      ...route,
      rule: checks[nth]?.rule ?? gate.rule,
      repeatOf: checks[nth]?.repeatOf,
      parts: previewOf(revision),
      warnings: content.warnings ?? [],
    };
  });
  return { previews };
};

// `ethos outbox edit`: turns its argument and flags into the next revision.

import type { Input, OutboxApi } from '../../shared/api/schemas.ts';
import { OutboxError } from '../../shared/errors.ts';
import { ACTIONS } from '../../shared/model/actions.ts';
import type { Item } from '../../shared/model/item.ts';
import { callOnSeveral } from '../../shared/model/several.ts';
import { uploadAttached } from './attach.ts';
import { withNewText } from './editor.ts';
import { itemsNamed } from './several.ts';

interface FileChanges {
  attach?: string[];
  alt?: string[];
  detach?: string[];
}

export type EditOptions = Pick<Input<'edit'>, 'revision' | 'subject' | 'format' | 'cc' | 'bcc' | 'inReplyTo'> &
  FileChanges;

async function changeFiles(
  api: OutboxApi,
  items: [Item, ...Item[]],
  { attach = [], alt = [], detach = [] }: FileChanges,
) {
  if (attach.length + alt.length + detach.length === 0) return undefined;
  // One list of files replaces those of every item.
  if (new Set(items.map(({ attachments }) => JSON.stringify(attachments))).size > 1) {
    const ids = items.map(({ id }) => id).join(', ');
    throw new OutboxError('INVALID_INPUT', `${ids} have different files. Change them one item at a time.`);
  }
  const [item] = items;
  const present = item.attachments ?? [];
  const unknown = detach.find((name) => !present.some((file) => file.name === name));
  if (unknown !== undefined) {
    const names = present.map(({ name }) => name).join(', ') || 'none';
    throw new OutboxError('INVALID_INPUT', `${item.id} has no file "${unknown}". Its files: ${names}.`);
  }
  const kept = present.filter(({ name }) => !detach.includes(name)).map(({ id, alt }) => ({ id, alt }));
  return [...kept, ...(await uploadAttached(api, { attach, alt }, item.personalityId))];
}

export async function edit(api: OutboxApi, id: string, given: string | undefined, options: EditOptions) {
  const { revision: viewed, subject, format, cc, bcc, inReplyTo, attach, alt, detach } = options;
  const items = await itemsNamed(api, id, ACTIONS.edit);
  const { item, revision } = await api.show({ id: items[0]?.id ?? id });
  const changes = {
    subject,
    format,
    cc: cc?.filter(Boolean),
    bcc: bcc?.filter(Boolean),
    inReplyTo,
    attachments: await changeFiles(api, [item, ...items.slice(1)], { attach, alt, detach }),
  };
  const all = items.map((one) => ({ id: one.id, revision: viewed ?? one.revision }));
  const save = (text?: string) => callOnSeveral(api, 'edit', all, { text, fields: changes });
  // Reading standard input unasked would take the rest of a loop's input, such as more ids, for the text.
  if (given === undefined && Object.values(changes).some((value) => value !== undefined)) return save();
  return withNewText(given, () => revision.text, save);
}

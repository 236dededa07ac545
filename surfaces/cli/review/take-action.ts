import type { OutboxApi, Output } from '../../../shared/api/schemas.ts';
import { type ActionName, type Answer, type ItemAction, type Prompt, viewedOf } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { callOnSeveral } from '../../../shared/model/several.ts';
import { confirmationQuestion } from '../ask.ts';
import { editInEditor } from '../editor.ts';
import type { Keyboard } from './keyboard.ts';

/** One item, or the items of a group, as they are on screen. */
export type Entry = Output<'show'>[];

export type NamedAction = ItemAction & { name: ActionName };

/** What the action asks about any of the items, each question once. */
export function promptsFor(action: ItemAction, entry: Entry): Prompt[] {
  const prompts = entry.flatMap(({ item }) => action.prompt(item) ?? []);
  return [...new Map(prompts.map((prompt) => [prompt.explanation, prompt])).values()];
}

/** Asks what the action needs to know, and takes it. Undefined if the person backs out. */
export async function takeAction(
  api: OutboxApi,
  keyboard: Keyboard,
  action: NamedAction,
  entry: Entry,
): Promise<Item[] | undefined> {
  const viewed = entry.map(({ item, revision: { revision, contentHash } }) => ({
    ...viewedOf(item),
    revision,
    contentHash,
  }));
  const call = (answer: Answer) => callOnSeveral(api, action.name, viewed, answer);
  const prompts = promptsFor(action, entry);
  const [prompt] = prompts;
  switch (prompt?.kind) {
    case undefined:
      return call({});
    case 'text':
      return keyboard.suspend(() => editInEditor(entry[0]?.revision.text ?? '', (text) => call({ text })));
    case 'time':
    case 'reason': {
      const text = await keyboard.ask(`${prompt.question} (${prompt.optional ? 'optional; ' : ''}Ctrl-C goes back): `);
      return text === undefined ? undefined : call({ text });
    }
    case 'confirmation':
      for (const one of prompts) if (!(await keyboard.confirm(confirmationQuestion(action, one)))) return undefined;
      return call({ late: prompts.some((one) => one.kind === 'confirmation' && one.late) || undefined });
  }
}

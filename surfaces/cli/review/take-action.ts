import type { OutboxApi, Output } from '../../../shared/api/schemas.ts';
import { type ItemAction, viewedOf } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { confirmationQuestion, isYes } from '../ask.ts';
import { editInEditor } from '../editor.ts';
import type { Keyboard } from './keyboard.ts';

/** Asks what the action needs to know, and takes it. Undefined if the person backs out. */
export async function takeAction(
  api: OutboxApi,
  keyboard: Keyboard,
  action: ItemAction,
  { item, revision }: Pick<Output<'show'>, 'item' | 'revision'>,
): Promise<{ item: Item } | undefined> {
  const viewed = { ...viewedOf(item), revision: revision.revision, contentHash: revision.contentHash };
  const call = (text?: string) => action.call(api, viewed, { text });
  const prompt = action.prompt(item);
  switch (prompt?.kind) {
    case undefined:
      return call();
    case 'text':
      return keyboard.suspend(() => editInEditor(revision.text, call));
    case 'time':
    case 'reason': {
      const reason = await keyboard.ask(
        `${prompt.question} (${prompt.optional ? 'optional; ' : ''}Ctrl-C goes back): `,
      );
      return reason === undefined ? undefined : call(reason);
    }
    case 'confirmation':
      return isYes(await keyboard.ask(confirmationQuestion(action, prompt))) ? call() : undefined;
  }
}

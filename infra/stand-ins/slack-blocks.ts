// Slack's limits on blocks and modals.
import { isValidRichText, type RichElement } from './slack-rich-text.ts';

interface Button {
  action_id?: string;
  value?: string;
  text: { text: string };
}

export interface Block {
  type: string;
  block_id?: string;
  text?: { text: string };
  elements?: (Button & RichElement)[];
  slack_file?: { id?: string };
  alt_text?: string;
  element?: { action_id?: string; initial_value?: string; max_length?: number };
}

export interface View {
  title: { text: string };
  submit?: { text: string };
  callback_id?: string;
  private_metadata?: string;
  blocks: Block[];
}

const within = (text: string | undefined, most: number) => text === undefined || (text !== '' && text.length <= most);

function isValid({ type, text, elements: inside = [], element }: Block): boolean {
  if (type === 'rich_text') return isValidRichText(inside);
  const elements = type === 'actions' ? inside : [];
  const inputLength = element?.max_length ?? 3000;
  return (
    within(text?.text, 3000) &&
    elements.length <= 25 &&
    new Set(elements.map(({ action_id }) => action_id)).size === elements.length &&
    elements.every((button) => within(button.text.text, 75) && within(button.value, 2000)) &&
    inputLength <= 3000 &&
    within(element?.initial_value, inputLength)
  );
}

/** Slack's name for what is wrong with a message's blocks. */
export function blocksProblem(blocks: Block[] = []): string | undefined {
  if (blocks.length > 50 || !blocks.every(isValid)) return 'invalid_blocks';
  return JSON.stringify(blocks).length > 13_200 ? 'msg_blocks_too_long' : undefined;
}

export function isValidView({ title, submit, private_metadata, blocks }: View): boolean {
  return within(title.text, 24) && within(submit?.text, 24) && within(private_metadata, 3000) && blocks.every(isValid);
}

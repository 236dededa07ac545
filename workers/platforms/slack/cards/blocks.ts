// A card is plain text, and rich text that has only styles, so nothing in it can mention or link.
import type { KnownBlock, ModalView, RichTextPreformatted, RichTextSection } from '@slack/web-api';
import { LIMITS } from '../../../../shared/limits.ts';
import type { StyledText } from '../../../../shared/model/part.ts';
import { escapeForSlack, slack } from '../../../../shared/platforms/slack.ts';
import { splitText } from '../../../../shared/text/split.ts';
import type { Card, CardFormat } from '../../../cards/card.ts';
import { boxesOf, type CardText, sliceStyled, styledRuns } from '../../../cards/shown-text.ts';
import type { Ask } from '../../../cards/taps.ts';

const SECTION = { ...slack, maxLength: 3000 };
/** Slack states no limit for all of a message's blocks, and has refused about 13,200 characters. */
const BLOCKS_LENGTH = 12_000;
const MAX_BLOCKS = 50;
export const INPUT_LENGTH = 3000;
/** The id of the modal's one input, and of its block. */
export const WORDS = 'words';

const STYLES: Partial<Record<string, 'primary' | 'danger'>> = { approve: 'primary', reject: 'danger' };

function plain(text: string) {
  return { type: 'plain_text', text: escapeForSlack(text), emoji: false } as const;
}

/** Slack would otherwise fold a long section, with the buttons in view and the end of the draft out of it. */
function sections(text: string): KnownBlock[] {
  return splitText(text, SECTION).map((part) => ({ type: 'section', text: plain(part), expand: true }));
}

function richTextOf(draft: StyledText): KnownBlock {
  const elements: (RichTextSection | RichTextPreformatted)[] = [];
  for (const { text, styles } of styledRuns(draft)) {
    const last = elements.at(-1);
    const style = styles.length > 0 ? Object.fromEntries(styles.map((name) => [name, true])) : undefined;
    if (styles.includes('pre')) elements.push({ type: 'rich_text_preformatted', elements: [{ type: 'text', text }] });
    else if (last?.type === 'rich_text_section') last.elements.push({ type: 'text', text, style });
    else elements.push({ type: 'rich_text_section', elements: [{ type: 'text', text, style }] });
  }
  return { type: 'rich_text', elements };
}

function linkTo(url: string): KnownBlock {
  return { type: 'context', elements: [{ type: 'mrkdwn', text: `<${escapeForSlack(url)}|Open>`, verbatim: true }] };
}

function boxedDraft(draft: CardText, isFormatted: boolean | undefined): KnownBlock[] {
  const rule: KnownBlock = { type: 'divider' };
  return boxesOf(draft).flatMap(({ caption, start, end }) => {
    const boxed = sliceStyled(draft, start, end);
    const box = boxed.text ? [rule, ...(isFormatted ? [richTextOf(boxed)] : sections(boxed.text)), rule] : [];
    return [...(caption ? sections(caption) : []), ...box];
  });
}

export function blocksOf({ header, draft, isFormatted, notes, link, buttons }: Card): KnownBlock[] {
  const rows = buttons.map(
    (row): KnownBlock => ({
      type: 'actions',
      elements: row.map(({ action, label, data }) => ({
        type: 'button',
        action_id: action === 'toggle' ? data : action,
        text: { type: 'plain_text', text: label, emoji: true },
        value: data,
        style: STYLES[action],
      })),
    }),
  );
  return [
    ...sections(header),
    ...(draft ? boxedDraft(draft, isFormatted) : []),
    ...notes.flatMap(sections),
    ...(link ? [linkTo(link)] : []),
    ...rows,
  ];
}

export function imageBlocks(fileId: string, caption: string): KnownBlock[] {
  return [...sections(caption), { type: 'image', slack_file: { id: fileId }, alt_text: caption }];
}

export const SLACK_FORMAT: CardFormat = {
  alters: /\t/g,
  fits(card) {
    const blocks = (card.draft?.text.length ?? 0) <= BLOCKS_LENGTH && blocksOf(card);
    return blocks && blocks.length <= MAX_BLOCKS && JSON.stringify(blocks).length <= BLOCKS_LENGTH;
  },
  canShow: ({ type }) => /^image\/(?:png|jpeg|gif)$/.test(type),
};

/** The modal carries what it decides, so that any host can take its submission. */
export function modalOf({ decision, title, about, question, explanation, submit, draft }: Ask): ModalView {
  return {
    type: 'modal',
    callback_id: 'obx',
    private_metadata: JSON.stringify(decision),
    title: plain(title),
    submit: plain(submit),
    blocks: [
      ...sections(about),
      {
        type: 'input',
        block_id: WORDS,
        label: plain(question),
        hint: plain(explanation),
        element: {
          type: 'plain_text_input',
          action_id: WORDS,
          multiline: true,
          max_length: draft === undefined ? LIMITS.noteLength : INPUT_LENGTH,
          initial_value: draft || undefined,
        },
      },
    ],
  };
}

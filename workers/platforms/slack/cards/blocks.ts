// A draft and its notes are plain text, so nothing in them can format, mention or link.
import type { KnownBlock, ModalView } from '@slack/web-api';
import { LIMITS } from '../../../../shared/limits.ts';
import { escapeForSlack, slack } from '../../../../shared/platforms/slack.ts';
import { splitText } from '../../../../shared/text/split.ts';
import type { Card, CardFormat } from '../../../cards/card.ts';
import type { Ask } from '../../../cards/taps.ts';

const SECTION = { ...slack, maxLength: 3000 };
/** Slack states no limit for all of a message's blocks, and has refused about 13,200 characters. */
const BLOCKS_LENGTH = 12_000;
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

function linkTo(url: string): KnownBlock {
  return { type: 'context', elements: [{ type: 'mrkdwn', text: `<${escapeForSlack(url)}|Open>`, verbatim: true }] };
}

export function blocksOf({ header, draft, notes, link, buttons }: Card): KnownBlock[] {
  const rule: KnownBlock = { type: 'divider' };
  const rows = buttons.map(
    (row): KnownBlock => ({
      type: 'actions',
      elements: row.map(({ action, label, data }) => ({
        type: 'button',
        action_id: action,
        text: { type: 'plain_text', text: label, emoji: true },
        value: data,
        style: STYLES[action],
      })),
    }),
  );
  return [
    ...sections(header),
    ...(draft ? [rule, ...sections(draft), rule] : []),
    ...notes.flatMap(sections),
    ...(link ? [linkTo(link)] : []),
    ...rows,
  ];
}

export const SLACK_FORMAT: CardFormat = {
  alters: /\t/g,
  fits: (card) => (card.draft ?? '').length <= BLOCKS_LENGTH && JSON.stringify(blocksOf(card)).length <= BLOCKS_LENGTH,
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
          initial_value: draft,
        },
      },
    ],
  };
}

// Slack's `rich_text` block: which trees it takes, and what readers see of one.
import type { Reading } from './stand-in.ts';

export interface RichElement {
  type: string;
  elements?: RichElement[];
  text?: string;
  url?: string;
  /** A list's is a word, and a run's is a set of flags. */
  style?: string | Record<string, boolean>;
  indent?: number;
  offset?: number;
  [field: string]: unknown;
}

const RUN_STYLES = ['bold', 'italic', 'strike', 'code'];
/** Each kind of tag, with the field that names its subject and the sign that readers see before it. */
const TAGS: Record<string, [field: string, sign: string]> = {
  user: ['user_id', '@'],
  usergroup: ['usergroup_id', '@'],
  broadcast: ['range', '@'],
  channel: ['channel_id', '#'],
  emoji: ['name', ':'],
};
const CONTAINERS: Record<string, string> = {
  rich_text_section: '',
  rich_text_quote: 'quote',
  rich_text_preformatted: 'pre',
};

function isValidRun(run: RichElement): boolean {
  if (!Object.keys(run.style ?? {}).every((flag) => RUN_STYLES.includes(flag))) return false;
  const required = run.type === 'text' ? 'text' : run.type === 'link' ? 'url' : TAGS[run.type]?.[0];
  return required !== undefined && typeof run[required] === 'string' && run[required] !== '';
}

export function isValidRichText(containers: RichElement[] = []): boolean {
  return (
    containers.length > 0 &&
    containers.every(({ type, style, indent = 0, elements = [] }) => {
      if (type !== 'rich_text_list') return type in CONTAINERS && elements.length > 0 && elements.every(isValidRun);
      const holdsSections = elements.every((item) => item.type === 'rich_text_section');
      return (style === 'bullet' || style === 'ordered') && indent <= 8 && holdsSections && isValidRichText(elements);
    })
  );
}

/** Each container and list item starts on a line of its own. */
export function readRichText(containers: RichElement[]): Reading {
  const reading: Reading = { text: '', spans: [] };
  const mark = (style: string, start: number, url?: string) =>
    reading.spans.push({ style, start, end: reading.text.length, url });

  function line({ type, elements = [] }: RichElement, marker = ''): void {
    reading.text += (reading.text === '' || reading.text.endsWith('\n') ? '' : '\n') + marker;
    const lineStart = reading.text.length;
    for (const run of elements) {
      const [start, tag] = [reading.text.length, TAGS[run.type]];
      reading.text += tag ? tag[1] + run[tag[0]] : (run.text ?? run.url);
      if (run.type !== 'text') mark(tag?.[1] === '@' ? 'mention' : run.type, start, run.url);
      for (const [flag, isOn] of Object.entries(run.style ?? {})) if (isOn) mark(flag, start);
    }
    if (CONTAINERS[type]) mark(CONTAINERS[type], lineStart);
  }

  for (const container of containers) {
    const { type, style, indent = 0, offset = 0, elements = [] } = container;
    if (type !== 'rich_text_list') line(container);
    else {
      for (const [index, item] of elements.entries()) {
        line(item, '  '.repeat(indent) + (style === 'ordered' ? `${offset + index + 1}. ` : '• '));
      }
    }
  }
  return reading;
}

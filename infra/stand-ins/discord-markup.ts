// Discord's dialect of Markdown. List markers and tags such as <@123> are left as they are written.
import { type MarkupRule, readMarkup } from './markup.ts';
import type { Reading } from './stand-in.ts';

const RULES: readonly MarkupRule[] = [
  { pattern: /\\(?<inner>[^0-9A-Za-z\s])/uy, literal: true },
  { pattern: /```(?:(?<language>[\w+#.-]*)\n)?\n*(?<inner>[^\n].*?)\n*```/sy, style: 'pre', literal: true },
  { pattern: /(?<=^|\n)>>> (?<inner>.*)/sy, style: 'quote' },
  { pattern: /(?<=^|\n)> [^\n]*(?:\n> [^\n]*)*/y, style: 'quote', linePrefix: /^> /gm },
  { pattern: /(?<=^|\n)#{1,3} +(?<inner>[^\n]+)/y, style: 'heading' },
  { pattern: /(?<=^|\n)-# +(?<inner>[^\n]+)/y, style: 'subtext' },
  { pattern: /(`{1,2})(?: (?= *`))?(?<inner>.*?[^`])(?:(?<=` *) )??\1(?!`)/sy, style: 'code', literal: true },
  { pattern: /\[(?<inner>(?:\\.|[^[\]\\])+)\]\(<?(?<url>https?:\/\/(?:\([^\s()]*\)|[^\s()<>])+)>?\)/y, style: 'link' },
  { pattern: /<(?<inner>https?:\/\/[^\s>]+)>/y, literal: true },
  { pattern: /https?:\/\/[^\s<]+[^<.,:;"')\]\s]/y, literal: true },
  { pattern: /\*\*(?<inner>(?:\\.|[^\\])+?)\*\*(?!\*)/sy, style: 'bold' },
  { pattern: /__(?<inner>(?:\\.|[^\\])+?)__(?!_)/sy, style: 'underline' },
  { pattern: /\*(?=\S)(?<inner>(?:\*\*|\\.|\s+(?:\\.|[^\s*\\]|\*\*)|[^\s*\\])+?)\*(?!\*)/sy, style: 'italic' },
  { pattern: /\b_(?<inner>(?:__|\\.|[^\\_])+?)_\b/sy, style: 'italic' },
  { pattern: /~~(?<inner>(?:\\.|[^\\])+?)~~/sy, style: 'strike' },
  { pattern: /\|\|(?<inner>.+?)\|\|/sy, style: 'spoiler' },
];

export function readDiscord({ text }: { text: string }): Reading {
  return readMarkup(text, RULES);
}

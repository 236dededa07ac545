// WhatsApp's marks. There is no escape, and a mark counts only at the edge of a word and within one line.
import { type MarkupRule, readMarkup } from './markup.ts';
import type { Reading } from './stand-in.ts';

function marked(mark: string): RegExp {
  return new RegExp(
    `(?<![\\p{L}\\p{N}])[${mark}](?<inner>[^\\s${mark}](?:[^\\n]*?\\S)??)[${mark}](?![\\p{L}\\p{N}])`,
    'uy',
  );
}

const RULES: readonly MarkupRule[] = [
  { pattern: /```(?<inner>.+?)```/sy, style: 'pre', literal: true },
  { pattern: /(?<=^|\n)> [^\n]*(?:\n> [^\n]*)*/y, style: 'quote', linePrefix: /^> /gm },
  { pattern: /https?:\/\/\S+/y, literal: true },
  { pattern: marked('`'), style: 'code', literal: true },
  { pattern: marked('*'), style: 'bold' },
  { pattern: marked('_'), style: 'italic' },
  { pattern: marked('~'), style: 'strike' },
];

export function readWhatsApp({ text }: { text: string }): Reading {
  return readMarkup(text, RULES);
}

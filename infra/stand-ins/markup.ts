// Reads a chat platform's marks as its clients do: at each place, the first rule that matches wins.
import type { Reading } from './stand-in.ts';

export interface MarkupRule {
  /** Sticky. Its group `inner` is what readers see, and `url` and `language` go with the style. */
  pattern: RegExp;
  style?: string;
  /** Marks inside it are shown as they are. */
  literal?: boolean;
  /** Removed from the start of each of its lines. */
  linePrefix?: RegExp;
}

export function readMarkup(source: string, rules: readonly MarkupRule[], into: Reading = { text: '', spans: [] }) {
  for (let at = 0; at < source.length; ) {
    let match: RegExpExecArray | null | undefined;
    const rule = rules.find(({ pattern }) => {
      pattern.lastIndex = at;
      match = pattern.exec(source);
      return match;
    });
    if (!rule || !match) {
      into.text += source[at++];
      continue;
    }
    const { inner = match[0], url, language } = match.groups ?? {};
    const span = { style: rule.style ?? '', start: into.text.length, end: 0, url, language: language || undefined };
    if (rule.style) into.spans.push(span);
    if (rule.literal) into.text += inner;
    else if (!rule.linePrefix) readMarkup(inner, rules, into);
    else {
      const unnested = rules.filter((other) => other !== rule);
      readMarkup(inner.replace(rule.linePrefix, ''), unnested, into);
    }
    span.end = into.text.length;
    at += match[0].length;
  }
  return into;
}

import { expect } from 'vitest';

const HTML_STYLES = { strong: 'bold', em: 'italic', del: 'strike', code: 'code', blockquote: 'quote', a: 'link' };
const CHARACTERS = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"' };
const decoded = (html) => html.replace(/&\w+;/g, (entity) => CHARACTERS[entity]);

/** What a mail program shows. Fails on a tag that is unknown or left open. */
export function readHtml(html) {
  const reading = { text: '', spans: [] };
  const open = [];
  for (const [token, closes, tag] of html.matchAll(/<(\/?)(\w+)[^>]*>|[^<]+/g)) {
    if (!tag) reading.text += decoded(token);
    else if (closes) {
      const element = open.pop();
      expect(element.tag).toBe(tag);
      const block = /^h\d/.test(tag) ? 'heading' : /pre|table/.test(tag) && 'pre';
      const style = open.at(-1)?.tag === 'pre' ? undefined : block || HTML_STYLES[tag];
      if (style) reading.spans.push({ ...element, style, end: reading.text.length });
    } else if (tag !== 'br') {
      expect(tag).toMatch(/^(?:p|h\d|[uo]l|li|pre|table|t[rhd]|strong|em|del|code|blockquote|a)$/);
      if (tag === 'li') reading.text += open.at(-1).tag === 'ol' ? `${open.at(-1).next++}. ` : '• ';
      const href = /href="(.*?)"/.exec(token)?.[1];
      const next = Number(/start="(\d+)"/.exec(token)?.[1] ?? 1);
      open.push({ tag, start: reading.text.length, url: href && decoded(href), next });
    }
  }
  expect(open).toEqual([]);
  return reading;
}

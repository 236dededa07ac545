import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDiscord } from '../../infra/stand-ins/discord-markup.ts';
import { isValidRichText, readRichText } from '../../infra/stand-ins/slack-rich-text.ts';
import { formattedText, readTelegram } from '../../infra/stand-ins/telegram-content.ts';
import { readWhatsApp } from '../../infra/stand-ins/whatsapp-markup.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import { drafts, styledCharacters } from './drafts.ts';
import { readHtml } from './read-html.ts';
import { render } from './rendering.ts';

/** Each platform's limit, and what its readers see of a part. */
const CASES = {
  telegram: {
    limit: 4096,
    read(part) {
      const message = formattedText(part.text, part.markup);
      return readTelegram({ text: message.text, message });
    },
  },
  slack: {
    limit: 4000,
    read({ markup: [{ elements }] }) {
      expect(isValidRichText(elements)).toBe(true);
      const reading = readRichText(elements);
      // A quoted code block is one with a border, which this reader does not report.
      const bordered = elements.filter(({ type }) => type === 'rich_text_preformatted').map(({ border }) => border);
      const quoted = reading.spans.filter(({ style }) => style === 'pre').filter((_, index) => bordered[index]);
      return { ...reading, spans: [...reading.spans, ...quoted.map((span) => ({ ...span, style: 'quote' }))] };
    },
  },
  discord: { limit: 2000, read: readDiscord },
  whatsapp: { limit: 4096, read: readWhatsApp },
  // The preview draws a table's lines as characters.
  email: { limit: Number.POSITIVE_INFINITY, read: ({ markup }) => readHtml(markup), drawn: /^[|-] (.* )?pre\b/ },
};

test.each(PLATFORMS)('on %s no word is lost, each part fits, and readers see the preview', (platform) => {
  expect(CASES).toHaveProperty(platform);
  const { limit, read, drawn } = CASES[platform];
  const characters = (reading) => styledCharacters(reading).filter((one) => !drawn?.test(one));
  const property = fc.property(drafts, fc.boolean(), (text, mentions) => {
    const { parts, warnings } = render({ text, mentions: mentions || undefined }, platform);
    const misread = warnings.some(({ code }) => code === 'whatsapp-markup');
    let seen = '';
    for (const part of parts) {
      expect([...part.text].length).toBeLessThanOrEqual(limit);
      expect(part.text.trim()).not.toBe('');
      const reading = read(part);
      if (!misread) expect(characters(reading).join('\n'), part.text).toBe(characters(part.shown).join('\n'));
      for (const { url = 'https:' } of reading.spans) expect(url).toMatch(/^(?:https?|mailto):/);
      seen += [reading.text, ...reading.spans.map(({ url }) => url)].join(' ');
    }
    const words = text.match(/q\d+z/g);
    expect(words.filter((word) => !seen.includes(word))).toEqual([]);
    if (platform === 'email') expect(words.filter((word) => !parts[0].text.includes(word))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.MARKDOWN_RUNS ?? 30) });
});

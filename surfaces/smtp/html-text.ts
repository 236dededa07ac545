// The text of a mail that has only HTML. None of the HTML itself is kept, so readers get nothing that was not shown.
import { compile, type FormatCallback } from 'html-to-text';
import { OutboxError } from '../../shared/errors.ts';

/** The parser's time grows with the square of the nesting, which this bounds. */
const MAX_TAGS = 20_000;

const description: FormatCallback = ({ attribs }, _walk, builder) => builder.addInline(attribs?.alt ?? '');

const toText = compile({
  wordwrap: false,
  limits: { maxInputLength: undefined },
  formatters: { description },
  selectors: [
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
    ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { prefix: '', suffix: ' ' } })),
    ...['img[src^="cid:"]', 'img[src^="data:"]'].map((selector) => ({ selector, format: 'description' })),
    ...['del', 's', 'strike'].map((selector) => ({
      selector,
      format: 'inlineSurround',
      options: { prefix: '[struck out: ', suffix: ']' },
    })),
    { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    { selector: 'a', options: { linkBrackets: ['(', ')'], hideLinkHrefIfSameAsText: true } },
    { selector: 'img', options: { linkBrackets: ['(', ')'] } },
    { selector: 'title', format: 'skip' },
  ],
});

export function textOfHtml(html: string, dropped: string[]): string {
  const tooComplex = new OutboxError('TOO_LARGE', 'The HTML has too many tags, or nests too deeply. Add a text part.');
  if (html.split('<', MAX_TAGS + 1).length > MAX_TAGS) throw tooComplex;
  dropped.push('the layout and formatting of its HTML, which is now text');
  if (/src=["']?data:/i.test(html)) dropped.push('the images written into its HTML');
  if (/<(?:form|script|iframe|video|audio|object|embed|svg)\b/i.test(html)) dropped.push('its forms, scripts or media');
  try {
    // Each cell of a table is followed by a space.
    return toText(html).replace(/ $/gm, '');
  } catch (error) {
    throw error instanceof RangeError ? tooComplex : error;
  }
}

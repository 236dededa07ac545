import { readsDifferently, visibleText } from '../echo.ts';

const EMOJI = /\p{Extended_Pictographic}|\p{Regional_Indicator}|\p{Emoji_Modifier}|\u20e3/u;
/** One emoji by name, such as `:+1::skin-tone-3:`. A sequence that has no name of its own stays joined. */
const NAMED_EMOJI = /(?::[\w'+-]+:(?::skin-tone-[\d-]+:)?\ufe0f?\u200d)*:[\w'+-]+:(?::skin-tone-[\d-]+:)?\ufe0f?/y;

/** The echo, with the given emoji put back wherever it has a name in that emoji's place. */
function withEmojiOf(given: string, echo: string): string {
  let [restored, at] = ['', 0];
  for (const { segment } of new Intl.Segmenter().segment(given)) {
    NAMED_EMOJI.lastIndex = at;
    const stored = echo.startsWith(segment, at) ? segment : EMOJI.test(segment) && NAMED_EMOJI.exec(echo)?.[0];
    if (!stored) break;
    restored += segment;
    at += stored.length;
  }
  return restored + echo.slice(at);
}

/**
 * Slack stores an emoji by its name and a bare address as `<url>` or `<url|as written>`, and shows both as they were
 * given. `escaped` is the text as it was sent.
 */
export function slackAltered(escaped: string, echo: string | undefined): boolean {
  if (echo === undefined) return false;
  const untagged = (text: string) => visibleText(text.replace(/<(?:[^<>|]*\|)?([^<>]*)>/g, '$1'));
  return readsDifferently(untagged(escaped), withEmojiOf(untagged(escaped), untagged(echo)));
}

interface RichElement {
  type?: string;
  elements?: RichElement[];
  text?: string;
  url?: string;
  style?: unknown;
}

/** Each visible character of rich text, with its style and its link. Emoji are left out, since Slack renames them. */
function charactersOf({ type, elements, url, text = url ?? '', style }: RichElement): string[] {
  if (elements) return elements.flatMap(charactersOf);
  if (type === 'emoji') return [];
  const styles = Object.entries(style ?? {}).flatMap(([name, isOn]) => (isOn ? [name] : []));
  // Slack may make a link of a bare address.
  const look = [...styles.sort(), url?.endsWith(text) ? '' : url].join();
  return [...text].filter((one) => !EMOJI.test(one) && !/\s|\u200d|\ufe0f/.test(one)).map((one) => one + look);
}

/** Slack may regroup the elements of rich text, which changes nothing for readers. */
export function blocksAltered(given: object[], echo: object[] | undefined): boolean {
  return echo !== undefined && given.flatMap(charactersOf).join() !== echo.flatMap(charactersOf).join();
}

// What an amendment changes, as a terminal shows it.
import { reveal } from '../../shared/text/invisible.ts';
import { abridged, passagesOf } from '../web/diff/passages.ts';
import { behindGutter, quotedText } from './draft-view.ts';

/** Marks are drawn in colour, which a draft cannot imitate, and in brackets, which survive a pipe. */
function marked(words: string, [open, close]: [string, string], colour: string, terminal: boolean): string {
  if (!words) return '';
  const text = `${open}${words}${close}`;
  return terminal ? text.replace(/[^\n]+/g, (line) => `\x1b[${colour}m${line}\x1b[0m`) : text;
}

export function changeView(before: string, after: string, terminal: boolean): string[] {
  if (after === '') return ['It deletes this post, with any files', quotedText(before)];
  const words = abridged(passagesOf(reveal(before), reveal(after))).map(
    ({ removed, added, kept }) =>
      marked(removed, ['[-', '-]'], '31', terminal) + marked(added, ['{+', '+}'], '32', terminal) + kept,
  );
  return ['Change to the sent post: [-removed-] {+added+}', behindGutter(words.join(''))];
}

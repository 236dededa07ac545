/** Drops what no reader can see: the form of line breaks, blank lines before the text, and white space after it. */
export function visibleText(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(/^[ \n]*\n/, '')
    .trimEnd();
}

/** Whether readers of the text that a platform echoed see something other than what it was given. */
export function readsDifferently(given: string, echoed: string | undefined): boolean {
  return echoed !== undefined && visibleText(echoed) !== visibleText(given);
}

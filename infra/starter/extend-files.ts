// Additions to files that a person also edits. Each only inserts, so comments, layout and encoding stay as they are.

function lineBreakOf(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
}

/** config.yaml with the settings at its end. It ends in a line break, or a host would take it for a save cut short. */
export function withSettings(saved: Buffer, settings: Record<string, string>): Buffer {
  const text = saved.toString();
  const lines = Object.entries(settings).map(([key, value]) => `${key}: ${value}`);
  const gap = /[^\r\n]$/.test(text) ? ['', ''] : [''];
  return Buffer.concat([saved, Buffer.from([...gap, ...lines, ''].join(lineBreakOf(text)))]);
}

/** A valid messaging.json with one more entry for the personality, laid out like the item before it. */
export function withAllowed(text: string, personality: string, entry: string): string {
  const tokens = [...text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}:]/g)];
  const isKey = (index: number) => tokens[index + 1]?.[0] === ':';
  const key = tokens.findIndex(([token], index) => isKey(index) && JSON.parse(token) === personality);
  const closing = key < 0 ? tokens.length - 1 : tokens.findIndex(([token], index) => index > key && token === ']');
  const last = tokens[closing - 1];
  if (!last) throw new Error('messaging.json holds no object.');
  const sibling = key < 0 ? tokens.findLast((_, index) => isKey(index)) : last[0] === '[' ? undefined : last;
  const space = sibling && (/[\r\n]\s*$/.exec(text.slice(0, sibling.index))?.[0] ?? ' ');
  const added = key < 0 ? `${JSON.stringify(personality)}: [${JSON.stringify(entry)}]` : JSON.stringify(entry);
  const at = last.index + last[0].length;
  return `${text.slice(0, at)}${space ? `,${space}` : ''}${added}${text.slice(at)}`;
}

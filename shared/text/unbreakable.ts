// Finds what stops working when it is cut in two: code, links, addresses and marked-up phrases.
// In each pattern a failed match stops at the next opening mark or two, which keeps the search linear.

type Span = readonly [start: number, end: number];

/** In order of precedence: of two that overlap in part, the earlier kind stays whole. */
const INLINE = [
  /(?<!`)(?:``(?!`)(?:[^`\n]|`(?!`))+``|`[^`\n]+`)/g,
  // [label](url), with one level of brackets in either
  /!?\[(?:[^[\]]|\[[^[\]]*\])*\]\((?:[^()\n]|\([^()\n]*\))*\)/g,
  // <url|label>, <@user> and the like, on Slack and Discord
  /<[^\s<>][^<>\n]*>/g,
  // Chinese, Japanese or Thai may follow a URL with no space. If the two are too long together, the ASCII part counts.
  /(?:https?:\/\/|www\.)(?:(?!\*\*|\|\|)[^\s<>[\]`。、，！？；（）「」])+/gi,
  /(?:https?:\/\/|www\.)(?:(?!\*\*)[\w!#-/:;=?@~])+/gi,
  /(\*\*|__|~~|\|\|)[^\n]+?\1/g,
  // Any other run of ASCII: an email address, a domain, a handle, a number
  /[!-~]+/g,
];

/** Marks with 1 each offset that lies strictly inside a span that `fits`. Spans inside one that does not still count. */
export function offsetsInsideSpans(text: string, fits: (span: string) => boolean): Uint8Array {
  const inside = new Uint8Array(text.length + 1);
  const inline = INLINE.flatMap((pattern) =>
    Array.from(text.matchAll(pattern), (match): Span => [match.index, match.index + match[0].length]),
  );
  for (let [start, end] of [...codeBlocks(text, /`{3,}/g), ...codeBlocks(text, /~{3,}/g), ...inline]) {
    // Overlapping spans would chain into something longer than a message, so the later one gives way.
    while (start < end && inside[start]) start++;
    while (start < end && inside[end]) end--;
    if (start < end && fits(text.slice(start, end))) inside.fill(1, start + 1, end);
  }
  return inside;
}

/** A block ends at the next fence that is at least as long. Slack and Discord allow a fence in the middle of a line. */
function codeBlocks(text: string, fences: RegExp): Span[] {
  const blocks: Span[] = [];
  let opening: RegExpExecArray | undefined;
  for (const fence of text.matchAll(fences)) {
    if (!opening) opening = fence;
    else if (fence[0].length >= opening[0].length) {
      blocks.push([opening.index, fence.index + fence[0].length]);
      opening = undefined;
    }
  }
  return blocks;
}

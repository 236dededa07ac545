// Tells, without the parser, whether a plain draft was probably meant to be formatted. Each pattern takes linear time.

/** Lists, quotes and single asterisks are left out: people write those in plain text, where they read well. */
const SIGNS = [
  /^ {0,3}#{1,6} +\S/m,
  /(?<![\w*])\*\*[^\s*](?:[^*\n]{0,200}[^\s*])?\*\*(?![\w*])/,
  /~~[^\s~][^~\n]{0,200}~~/,
  /\[[^[\]\n]{1,200}\]\((?:https?:\/\/|mailto:)/,
  /^ {0,3}```/m,
  /(?<![\w`])`[^\s`][^`\n]{0,200}`(?![\w`])/,
  /^\|? ?:?-{3,80}:? ?\| ?:?-{3}/m,
  /^ {0,8}[-*] \[[ xX]\] /m,
];

export function looksLikeMarkdown(text: string): boolean {
  return SIGNS.some((sign) => sign.test(text));
}

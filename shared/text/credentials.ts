// Shapes that their issuers make recognisable. Randomness alone proves nothing: hashes and ids look the same.
// Every repeat is bounded or can start only once in a word, which keeps the search linear.
import { KEY_SHAPE } from '../principal.ts';

/** The start of a word, also after an escaped line break in JSON. */
const START = String.raw`(?<=^|[^\w-]|\\[nrt])`;
const word = (pattern: RegExp) => new RegExp(`(?=${pattern.source})${START}`, pattern.flags);

const SHAPES: readonly (readonly [string, RegExp])[] = [
  ['a private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/],
  ['a Telegram bot token', /\d{6}:AA[\w-]{30}/],
  ['a Slack token', word(/(?:xox[abeprs]|xapp)-\d[\w-]{16}/)],
  ['a Discord bot token', word(/[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27}/)],
  [
    'a webhook secret',
    /hooks\.slack\.com\/services\/T\w{6,14}\/B\w{6,14}\/\w{20}|\/api\/webhooks\/\d{17,20}\/[\w-]{60}/,
  ],
  ['an outbox key', word(KEY_SHAPE)],
  ['an AWS access key', word(/A[KS]IA[A-Z2-7]{16}\b/)],
  ['a GitHub or GitLab token', word(/gh[oprsu]_[A-Za-z\d]{36}|github_pat_\w{40}|glpat-[\w-]{20}/)],
  ['an API key', word(/sk-(?:(?:ant|proj|or-v1|svcacct|admin)-[\w-]{32}|[A-Za-z\d]{32})/)],
  ['an API key', word(/[rs]k_(?:live|test)_[A-Za-z\d]{20}|AIza[\w-]{35}|(?:npm|hf|whsec)_[A-Za-z\d]{32}/)],
  ['a signed token (JWT)', /\.eyJ[\w-]{10,4096}\.[\w-]{20}/],
  ['a password in a URL', /:\/\/[^\s:/@]{0,64}:(?![$<{*]|pass(?:word)?@)[^\s/@"]{3,128}@\w/],
  ['an authorization header', /Bearer (?=[\w.~+/-]{0,40}\d)[\w.~+/-]{24}/],
  [
    'a password or secret',
    /(?:password|passwd|secret|(?:api|access|secret)[_-]?key|(?:access|auth|bot|api)[_-]?token)\\?["']? ?[:=] ?\\?["']?(?=[\w+/!@#%^-]{0,40}\d)(?=\d{0,40}[a-z])[\w+/!@#%^-]{10}/i,
  ],
];

/** What kind of credential the text seems to hold, such as `a Slack token`. */
export function credentialKind(text: string): string | undefined {
  return SHAPES.find(([, shape]) => shape.test(text))?.[0];
}

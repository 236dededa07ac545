// A review's reasons go to cards, the API and exports, and may quote a server that repeats the request's key or path.
// Nothing marks which part of a path is a secret, so every part is hidden but the usual words.
import { unescape as percentDecode } from 'node:querystring';
import type { ModelConfig } from '../../shared/config/config.ts';

const USUAL_SEGMENT = /^(?:v\d+(?:alpha|beta)?\d?|api|openai|anthropic|chat|completions|messages|responses)?$/;

/** A shorter value may be an ordinary word, such as the key `ollama` that local servers are given. */
const SHORTEST_SECRET = 7;

const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

export function redact(text: string, { apiKey = '', baseUrl = '' }: Partial<ModelConfig> = {}): string {
  const key = apiKey.trim();
  let redacted = key.length < SHORTEST_SECRET ? text : text.replace(patternFor(key), '[API key]');
  for (const secret of secretsIn(baseUrl)) redacted = redacted.replace(patternFor(secret), '[hidden]');
  return redacted;
}

/** Longest first, so that hiding one does not break up another. `endpointOf` refuses a user, a password and a query. */
function secretsIn(baseUrl: string): string[] {
  const segments = URL.canParse(baseUrl) ? new URL(baseUrl).pathname.split('/') : [];
  const forms = segments.flatMap((segment) => {
    const decoded = percentDecode(segment);
    return [segment, decoded, percentDecode(decoded), ...decoded.split(/[=:;,]/)];
  });
  return [...new Set(forms)].filter((form) => !USUAL_SEGMENT.test(form)).sort((a, b) => b.length - a.length);
}

/** Matches the secret in any letter case, with any of its characters escaped. A short one must be a whole path segment. */
function patternFor(secret: string): RegExp {
  const escaped = Array.from(secret, spellingsOf).join('');
  if (secret.length < SHORTEST_SECRET) return new RegExp(`(?<=${spellingsOf('/')})${escaped}(?!\\w)`, 'giu');
  const base64 = Array.from(Buffer.from(secret).toString('base64').replace(/=+$/, ''), spellingsOf).join('');
  return new RegExp(`${escaped}|${base64}`, 'giu');
}

/** A character as itself, and as URLs (once or more), forms, JSON and HTML escape it. */
function spellingsOf(character: string): string {
  const point = character.codePointAt(0) ?? 0;
  const hex = (number: number, digits = 1) => number.toString(16).padStart(digits, '0');
  const spellings = [
    Array.from(Buffer.from(character), (byte) => `%(?:25)*${hex(byte, 2)}`).join(''),
    character.replace(/./gs, (unit) => `\\\\u${hex(unit.charCodeAt(0), 4)}`),
    `&#0*${point};|&#x0*${hex(point)};`,
    ...(character in ENTITIES ? [`&${ENTITIES[character]};`] : []),
    ...(character === ' ' ? ['\\+'] : []),
    `\\\\?\\u{${hex(point)}}`,
  ];
  return `(?:${spellings.join('|')})`;
}

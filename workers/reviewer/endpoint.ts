// Where a model's requests go, and in which protocol.
import type { ModelConfig } from '../../shared/config/config.ts';

export interface Endpoint {
  protocol: 'messages' | 'responses' | 'generate-content' | 'chat-completions';
  /** The SDK appends the protocol's own path to it. It may hold a secret, so show only its host. */
  url: string;
  /** The server may be Ollama or the like, which drops what does not fit its context and reports no error. */
  mayTruncate: boolean;
  /** The address is not the provider's own. */
  isCustom?: true;
}

const PROVIDERS = new Map<string, Endpoint>([
  ['anthropic', { protocol: 'messages', url: 'https://api.anthropic.com/v1', mayTruncate: false }],
  // From GPT-5.6 on, OpenAI refuses tools on chat completions.
  ['openai', { protocol: 'responses', url: 'https://api.openai.com/v1', mayTruncate: false }],
  ['openrouter', { protocol: 'chat-completions', url: 'https://openrouter.ai/api/v1', mayTruncate: false }],
  [
    'gemini',
    { protocol: 'generate-content', url: 'https://generativelanguage.googleapis.com/v1beta', mayTruncate: false },
  ],
  ['ollama', { protocol: 'chat-completions', url: 'http://localhost:11434/v1', mayTruncate: true }],
]);

/** Where a provider serves chat completions, if not under /v1. */
const CHAT_PATHS = new Map([
  ['openrouter', '/api/v1'],
  ['gemini', '/v1beta/openai'],
]);

/** Throws an error that names the fix if the settings lead to no endpoint. */
export function endpointOf({ provider, baseUrl, apiKey }: ModelConfig): Endpoint {
  const standard = PROVIDERS.get(provider);
  if (baseUrl) {
    const { origin, pathname } = parseBaseUrl(baseUrl);
    const path = pathname.replace(/\/+$/, '');
    const isStandard = standard && [origin + path, `${origin + path}/v1`].includes(standard.url);
    return isStandard ? standard : { ...customEndpoint(provider, origin, path), isCustom: true };
  }
  if (!standard) {
    const known = [...PROVIDERS.keys()].join(', ');
    throw new Error(`Unknown provider "${provider}". In config.yaml, use one of ${known}, or set baseUrl.`);
  }
  if (!apiKey && provider !== 'ollama') throw new Error(`No API key for ${provider}. Set apiKey in config.yaml.`);
  return standard;
}

function parseBaseUrl(baseUrl: string): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search) return url;
  throw new Error('baseUrl in config.yaml must be an http:// or https:// URL with no user, password or query.');
}

// Anthropic's own clients add /v1 to a base URL and OpenAI's do not, so people write it both ways. A path that ends
// in the protocol's own part is taken exactly as written.
function customEndpoint(provider: string, origin: string, path: string): Endpoint {
  const base = path.replace(/\/(?:chat\/completions|messages|responses)$/, '');
  const isExact = base !== path;
  if (provider === 'anthropic') {
    const url = origin + (isExact || base.endsWith('/v1') ? base : `${base}/v1`);
    return { protocol: 'messages', url, mayTruncate: false };
  }
  const usual = CHAT_PATHS.get(provider) ?? '/v1';
  return {
    protocol: path.endsWith('/responses') ? 'responses' : 'chat-completions',
    url: origin + (!isExact && usual.startsWith(`${base}/`) ? usual : base),
    mayTruncate: provider !== 'gemini' && provider !== 'openrouter',
  };
}

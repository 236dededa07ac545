import type { ModelConfig } from '../../shared/config/config.ts';

const DEFAULT_BASE_URLS = new Map([
  ['anthropic', 'https://api.anthropic.com/v1'],
  ['openai', 'https://api.openai.com/v1'],
  ['openrouter', 'https://openrouter.ai/api/v1'],
  ['gemini', 'https://generativelanguage.googleapis.com/v1beta/openai'],
  ['ollama', 'http://localhost:11434/v1'],
]);

/** The URL to which the SDK appends `/messages` or `/chat/completions`. Throws what to fix if there is none. */
export function endpointOf({ provider, baseUrl, apiKey }: ModelConfig): string {
  const standard = DEFAULT_BASE_URLS.get(provider);
  if (baseUrl) return completed(parsed(baseUrl), provider, standard ? new URL(standard).pathname : '/v1');
  if (!standard) {
    const known = [...DEFAULT_BASE_URLS.keys()].join(', ');
    throw new Error(`Unknown provider "${provider}". In config.yaml, use one of ${known}, or set baseUrl.`);
  }
  if (!apiKey && provider !== 'ollama') throw new Error(`No API key for ${provider}. Set apiKey in config.yaml.`);
  return standard;
}

function parsed(baseUrl: string): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search) return url;
  throw new Error('baseUrl in config.yaml must be an http:// or https:// URL with no user, password or query.');
}

// Anthropic's own clients add /v1 to a base URL and OpenAI's do not, so people write it both ways.
function completed(url: URL, provider: string, standardPath: string): string {
  const given = url.pathname.replace(/\/+$/, '');
  const path = given.replace(/\/(?:chat\/completions|messages)$/, '');
  if (path !== given) return url.origin + path;
  if (provider === 'anthropic') return url.origin + (path.endsWith('/v1') ? path : `${path}/v1`);
  return url.origin + (standardPath.startsWith(`${path}/`) ? standardPath : path);
}

import { createRequire } from 'node:module';
import { fail } from './findings.ts';
import type { KeyLine } from './key-lines.ts';
import { type Env, pathFrom } from './state-dir.ts';
import type { StateFiles } from './state-files.ts';
import { wordOf } from './values.ts';

const REFERENCE = /\$\{secrets:([^{}]*)\}/g;
const PROVIDER_KEY = /^providers\/(anthropic|azure|openai|openrouter|gemini|groq|deepseek)\/apiKey$/;
const CHANNEL_TOKEN = /^channels\/(telegram|slack|discord)\/([^/]+)\/(bot|app)Token$/;
const MAIL_FIELD = /^channels\/email\/default\/smtp\/(\w+)$/;

/** Looks up `${secrets:<ref>}`: in `.env`, then the environment, then `secrets/<ref>`. Only what is asked for is read. */
export class Secrets {
  readonly #files: StateFiles;
  readonly #env: Env;
  #dotEnv: Env | undefined;

  constructor(files: StateFiles, env: Env) {
    this.#files = files;
    this.#env = env;
  }

  /** The line's value with every reference filled in. */
  resolve(line: KeyLine): string {
    const value = wordOf(line) ?? '';
    if (/\$\{|^\$[A-Z_]+$/.test(value.replace(REFERENCE, ''))) {
      fail(line, `${line.key} holds a placeholder that nothing fills in. Did you mean "\${secrets:<ref>}"?`);
    }
    return value.replace(REFERENCE, (reference, typed: string, at: number) => {
      const ref = typed.trim();
      if (/\.\.|[\\\0]/.test(ref) || ref.split('/').includes('')) {
        fail(line, `${line.key} names a secret outside secrets/. Use a relative path such as telegram/token.`);
      }
      const secret =
        this.find(ref) ?? fail(line, `${line.key} names a secret that is missing or empty. ${whereToPut(ref)}`);
      // In `smtp://user:<secret>@host`, a password's own `/` or `#` would otherwise end the host name.
      const isUrlPassword =
        /^\w+:\/\/[^/]*:$/.test(value.slice(0, at).replace(REFERENCE, '')) && value[at + reference.length] === '@';
      return isUrlPassword ? encodeURIComponent(secret) : secret;
    });
  }

  find(ref: string): string | undefined {
    const set = variablesFor(ref).map((name) => (this.#fromDotEnv()[name] || this.#env[name])?.trim());
    return set.find(Boolean) ?? (this.#files.text(`secrets/${ref}`)?.trim() || undefined);
  }

  #fromDotEnv(): Env {
    if (this.#dotEnv) return this.#dotEnv;
    const named = this.#env.ETHOS_ENV_FILE;
    const text = this.#files.text(named ? pathFrom(named, this.#env) : '.env');
    const dotenv = () => createRequire(import.meta.url)('dotenv') as typeof import('dotenv');
    this.#dotEnv = text ? dotenv().parse(text) : {};
    return this.#dotEnv;
  }
}

function variablesFor(ref: string): string[] {
  const provider = PROVIDER_KEY.exec(ref);
  if (provider) return [`${provider[1]}_API_KEY`.toUpperCase()];
  const mail = MAIL_FIELD.exec(ref);
  if (mail) return [`SMTP_${mail[1]}`.toUpperCase()];
  const [, platform, key, kind] = CHANNEL_TOKEN.exec(ref) ?? [];
  if (key === undefined) return [];
  const name = `${platform}_${kind}_TOKEN`.toUpperCase();
  return key === 'default' ? [name] : [`${name}_${key}`, `${name}_${key.toUpperCase().replaceAll('-', '_')}`];
}

function whereToPut(ref: string): string {
  // People paste the token itself between the braces.
  const couldBeToken = /^(xox|xapp|sk-)/.test(ref) || !ref.split('/').every((part) => /^[\w.-]{1,32}$/.test(part));
  if (couldBeToken) return 'The reference must be the name of a file under secrets/, not the secret itself.';
  const variable = variablesFor(ref).at(-1);
  return `Put it in the file secrets/${ref}${variable ? `, or set ${variable}` : ''}.`;
}

// The endpoints that outcomes are pushed to. A faulty entry stops no post, so it is left out with a warning.
import { sha256 } from '../content-hash.ts';
import type { Webhook } from './config.ts';
import { fail, located } from './findings.ts';
import { parseSettings } from './parse-settings.ts';
import { configSchema } from './schema.ts';
import type { Settings } from './settings.ts';
import type { Sources } from './sources.ts';
import { didYouMean, folded, nearest } from './spelling.ts';

/** Names the endpoint's queue and cursor. A path may hold a secret, so the URL itself is never stored or shown. */
export function endpointId({ url, personality = '' }: Webhook): string {
  return sha256(`${url}\n${personality}`).slice(0, 12);
}

/** `personalities` are all that this host's files name. */
export function readWebhooks(main: Settings, personalities: string[], { secrets, findings }: Sources): Webhook[] {
  const read = (entry: Settings) => {
    const webhook = parseSettings(configSchema().webhook, entry, { textOf: (line) => secrets.resolve(line) });
    const { personality } = webhook;
    if (!personality) refuseUnreadLine(main, entry);
    // The entry stays, since a personality that only calls tools needs no more than a key.
    else if (!personalities.includes(personality))
      findings.warnings.add(unknownPersonality(entry, personality, personalities));
    return webhook;
  };
  return main.numbered('webhooks').flatMap((entry) => findings.orWarning(() => read(entry)) ?? []);
}

function unknownPersonality(entry: Settings, id: string, known: string[]): string {
  const cause = `${entry.name} gets only the outcomes of "${id}", which has no folder, bot or entry in messaging.json.`;
  const fix = didYouMean(nearest(id, known)) || ` If the id is right, add personalities/${id}/config.yaml.`;
  return located(entry.get('personality') ?? entry.place, cause + fix);
}

/** An entry with no personality gets everyone's drafts, so a line that may have been meant to name one is not skipped. */
function refuseUnreadLine(main: Settings, { name }: Settings): void {
  const read = ['url', 'secret'].map((key) => `${name}.${key}`);
  // A line with no colon has no key, and all of its text is in `value`.
  const keys = main.lines.map((line) => ({ line, key: folded(line.key || line.value) }));
  const unread = keys.find(({ key }) => key.startsWith(`${name}.`) && !read.includes(key));
  if (!unread) return;
  const fix = `Write "${name}.personality: <id>", or remove the line to send it every personality's outcomes.`;
  fail(unread.line, `this line names no personality, so ${name} gets nothing. ${fix}`);
}

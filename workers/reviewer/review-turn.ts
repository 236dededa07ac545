import { type Config, problemFor } from '../../shared/config/config.ts';
import { clip } from '../../shared/describe.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Item } from '../../shared/item.ts';
import { SECOND } from '../../shared/limits.ts';
import { readOwnFile } from './own-folder.ts';
import { reviewPrompt } from './prompt.ts';
import { type Finding, readVerdict } from './verdict.ts';

const REASONS_LENGTH = 600;

/** Shorter keys are the placeholders of local servers, such as `ollama`, and are ordinary words in a reason. */
const SHORTEST_KEY = 7;

interface Turn {
  config: Config;
  item: Item;
  text: string;
  timeoutMs: number;
  /** Shutdown. The result is then of no use. */
  signal: AbortSignal;
}

/** One read-only turn by the item's reviewer. Never throws: whatever goes wrong is an `unavailable` verdict. */
export async function reviewDraft({ config, item, text, timeoutMs, signal }: Turn): Promise<Finding> {
  const turn = new AbortController();
  const stop = () => turn.abort(new Error('The review was interrupted by a shutdown.'));
  const slow = `No verdict within ${timeoutMs / SECOND} s. Check the provider, or set a faster model in config.yaml.`;
  const timer = setTimeout(() => turn.abort(new Error(slow)), timeoutMs);
  // A stuck disk heeds no signal, so the turn is raced as well as aborted.
  const aborted = new Promise<never>((_, reject) => {
    turn.signal.addEventListener('abort', () => reject(turn.signal.reason));
  });
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();

  let apiKey: string | undefined;
  const review = async () => {
    const { folder, soul, model } = await reviewerOf(config, item.approverPersonality);
    apiKey = model.apiKey?.trim();
    const { askModel } = await import('./ask-model.ts');
    return readVerdict(await askModel({ model, folder, ...reviewPrompt(soul, item, text), signal: turn.signal }));
  };
  try {
    const { verdict, reasons } = await Promise.race([aborted, review()]);
    return { verdict, reasons: presentable(reasons, apiKey) };
  } catch (error) {
    return { verdict: 'unavailable', reasons: presentable(messageOf(error), apiKey) };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
}

async function reviewerOf(config: Config, id: string | undefined) {
  if (!id) throw new Error('The item names no reviewer. Set outbound_policy.approver_personality.');
  const problem = problemFor(config, id);
  if (problem) throw new Error(problem);
  const folder = config.personalities.get(id)?.folder;
  if (!folder) {
    throw new Error(`There is no personalities/${id}/. Create it with: ethos personality duplicate brand-editor ${id}`);
  }
  const fix = `Write what the reviewer should check in personalities/${id}/SOUL.md.`;
  const soul = await readOwnFile(folder, 'SOUL.md').catch((error) => {
    throw new Error(`${messageOf(error)}. ${fix}`);
  });
  if (!soul.trim()) throw new Error(`SOUL.md is empty. ${fix}`);
  const model = config.modelFor(id);
  if (!model) throw new Error('No model is configured. Set provider, model and apiKey in config.yaml.');
  return { folder, soul, model };
}

/** One line, so that it cannot pass for another part of a card. The key goes first: clipping could cut it in two. */
function presentable(reasons: string, apiKey = ''): string {
  const keyless = apiKey.length < SHORTEST_KEY ? reasons : reasons.replaceAll(apiKey, '[API key]');
  return clip(keyless.replace(/\s+/g, ' ').trim().toWellFormed(), REASONS_LENGTH);
}

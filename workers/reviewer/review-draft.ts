import { type Config, type ModelConfig, problemFor } from '../../shared/config/config.ts';
import { clip } from '../../shared/describe.ts';
import { messageOf } from '../../shared/errors.ts';
import { SECOND } from '../../shared/limits.ts';
import type { Item } from '../../shared/model/item.ts';
import { readOwnFile } from './own-folder.ts';
import { reviewPrompt } from './prompt.ts';
import { redact } from './redact.ts';
import { type Finding, readVerdict } from './verdict.ts';

const REASONS_LENGTH = 600;

interface ReviewRequest {
  config: Config;
  item: Item;
  text: string;
  timeoutMs: number;
  /** Aborted at shutdown. The caller then discards the result. */
  signal: AbortSignal;
}

/** Asks the item's reviewer for a verdict. Never throws: whatever goes wrong is an `unavailable` verdict. */
export async function reviewDraft({ config, item, text, timeoutMs, signal }: ReviewRequest): Promise<Finding> {
  const cancel = new AbortController();
  const stop = () => cancel.abort(new Error('The review was interrupted by a shutdown.'));
  const slow = `No verdict within ${timeoutMs / SECOND} s. Check the provider, or set a faster model in config.yaml.`;
  const timer = setTimeout(() => cancel.abort(new Error(slow)), timeoutMs);
  // A read from a stuck disk ignores the signal, so the review is also raced against it.
  const aborted = new Promise<never>((_, reject) => {
    cancel.signal.addEventListener('abort', () => reject(cancel.signal.reason));
  });
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();

  const model = item.approverPersonality ? config.modelFor(item.approverPersonality) : undefined;
  const review = async () => {
    const { folder, soul } = await reviewerOf(config, item.approverPersonality);
    if (!model) throw new Error('No model is configured. Set provider, model and apiKey in config.yaml.');
    const { askModel } = await import('./ask-model.ts');
    const answer = await askModel({ model, folder, ...reviewPrompt(soul, item, text), signal: cancel.signal });
    return readVerdict(answer.text, answer.doubt);
  };
  try {
    const { verdict, reasons } = await Promise.race([aborted, review()]);
    return { verdict, reasons: presentable(reasons, model) };
  } catch (error) {
    return { verdict: 'unavailable', reasons: presentable(messageOf(error), model) };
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
  return { folder, soul };
}

/** One line, so that it cannot pass for another part of a card. Secrets go first: clipping could cut one in two. */
function presentable(reasons: string, model: ModelConfig | undefined): string {
  return clip(redact(reasons, model).replace(/\s+/g, ' ').trim().toWellFormed(), REASONS_LENGTH);
}

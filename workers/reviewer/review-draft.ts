import { type Config, type ModelConfig, problemFor } from '../../shared/config/config.ts';
import { clip } from '../../shared/describe.ts';
import { messageOf } from '../../shared/errors.ts';
import { SECOND } from '../../shared/limits.ts';
import type { ReadFile } from '../platforms/adapter.ts';
import { type Image, isImage, loadImages } from './images.ts';
import { readOwnFile } from './own-folder.ts';
import { type Draft, reviewPrompt } from './prompt.ts';
import { redact } from './redact.ts';
import { type Finding, readVerdict } from './verdict.ts';

const REASONS_LENGTH = 600;

interface ReviewRequest extends Draft {
  config: Config;
  readFile: ReadFile;
  timeoutMs: number;
  /** Aborted at shutdown. The caller then discards the result. */
  signal: AbortSignal;
}

/** Asks the item's reviewer for a verdict. Never throws: whatever goes wrong is an `unavailable` verdict. */
export async function reviewDraft({ config, readFile, timeoutMs, signal, ...draft }: ReviewRequest): Promise<Finding> {
  const { item } = draft;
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
    const attached = item.attachments?.filter(isImage) ?? [];
    const ask = async (images: Image[]): Promise<Finding> => {
      const question = { model, folder, images, ...reviewPrompt(soul, draft, images), signal: cancel.signal };
      const { text, doubt } = await askModel(question);
      const { verdict, reasons } = readVerdict(text, doubt);
      return { verdict, reasons: unseenNote(attached.length - images.length, attached.length) + reasons };
    };
    const images = await loadImages(attached, readFile);
    // Servers refuse images with all sorts of statuses and words, so any failure gets one try without them.
    return images.length > 0 ? ask(images).catch(() => ask([])) : ask([]);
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

/** It goes before the reasons, where clipping cannot remove it. */
function unseenNote(unseen: number, attached: number): string {
  if (unseen === 0) return '';
  const which = unseen < attached ? `${unseen} of the ${attached} images` : attached > 1 ? 'the images' : 'the image';
  return `(The reviewer did not see ${which}.) `;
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

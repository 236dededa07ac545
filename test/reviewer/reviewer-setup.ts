import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startModel } from '../../infra/stand-ins/model.ts';
import { reviewDraft } from '../../workers/reviewer/review-turn.ts';
import { scratchFolder, writeFiles } from '../support/scratch-folder.ts';

export const API_KEY = 'test-key-0123456789';

/** A `brand-editor` folder in a throw-away state directory, and a scripted model on loopback. */
export async function reviewerWith(script, modelConfig = {}) {
  const stateDir = scratchFolder();
  const folder = join(stateDir, 'personalities', 'brand-editor');
  const write = (path, content) => writeFiles(folder, { [path]: content });
  write('SOUL.md', 'You check claims against truth-pack.md.');
  write('truth-pack.md', '# Facts\nWe are ISO 27001 certified.\n');

  const model = await startModel(script);
  onTestFinished(() => model.close());

  const settings = { provider: 'openai', model: 'test-model', apiKey: API_KEY, baseUrl: model.url, ...modelConfig };
  const config = { personalities: new Map([['brand-editor', { folder }]]), problems: [], modelFor: () => settings };
  const item = {
    kind: 'message',
    personalityId: 'writer',
    platform: 'telegram',
    chatId: '-100123',
    approverPersonality: 'brand-editor',
  };
  const review = (turn = {}) =>
    reviewDraft({ config, item, text: 'We ship.', timeoutMs: 25_000, signal: new AbortController().signal, ...turn });
  return { folder, write, model, settings, config, item, review };
}

import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { startModel } from '../../infra/stand-ins/model.ts';
import { reviewDraft } from '../../workers/reviewer/review-draft.ts';
import { scratchFolder, writeFiles } from '../support/scratch-folder.ts';

export const API_KEY = 'test-key-0123456789';

const PROVIDER_HOSTS = ['api.anthropic.com', 'api.openai.com', 'generativelanguage.googleapis.com', 'openrouter.ai'];
const realFetch = fetch;

/** Sends what is meant for a provider to the stand-in, and refuses any other address but loopback. */
function keepOnLoopback(model) {
  const hosts = [];
  const spy = vi.spyOn(globalThis, 'fetch').mockImplementation(async (address, init) => {
    const url = new URL(address);
    hosts.push(url.host);
    if (PROVIDER_HOSTS.includes(url.host)) return realFetch(new URL(url.pathname + url.search, model.url), init);
    if (url.hostname === '127.0.0.1') return realFetch(url, init);
    throw new Error(`A test tried to reach ${url.host}.`);
  });
  onTestFinished(() => spy.mockRestore());
  return hosts;
}

/** A `brand-editor` folder in a throw-away state directory, and a scripted model on loopback. */
export async function reviewerWith(script, modelConfig = {}, modelOptions = {}) {
  const stateDir = scratchFolder();
  const folder = join(stateDir, 'personalities', 'brand-editor');
  const write = (path, content) => writeFiles(folder, { [path]: content });
  write('SOUL.md', 'You check claims against truth-pack.md.');
  write('truth-pack.md', '# Facts\nWe are ISO 27001 certified.\n');

  const model = await startModel(script, modelOptions);
  onTestFinished(() => model.close());
  const hosts = keepOnLoopback(model);

  const settings = { provider: 'openai', model: 'test-model', apiKey: API_KEY, baseUrl: model.url, ...modelConfig };
  const config = { personalities: new Map([['brand-editor', { folder }]]), problems: [], modelFor: () => settings };
  const item = {
    kind: 'message',
    personalityId: 'writer',
    platform: 'telegram',
    chatId: '-100123',
    approverPersonality: 'brand-editor',
  };
  const review = (request = {}) =>
    reviewDraft({
      config,
      item,
      text: 'We ship.',
      timeoutMs: 25_000,
      signal: new AbortController().signal,
      ...request,
    });
  return { folder, write, model, hosts, settings, config, item, review };
}

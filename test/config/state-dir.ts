import { loadConfig } from '../../shared/config/load-config.ts';
import { scratchFolder, writeFiles } from '../support/scratch-folder.ts';

export const TOKEN = '123456:EXAMPLE-not-a-token';
export const WRITER = 'personalities/writer/config.yaml';

export function stateDirWith(files = {}) {
  const dir = scratchFolder();
  writeFiles(dir, files);
  return dir;
}

export function load(files, env = {}) {
  return loadConfig(stateDirWith(files), env);
}

export function loadMain(text, files = {}, env = {}) {
  return load({ 'config.yaml': text, ...files }, env);
}

/** The lines of one numbered entry, bound to `writer` unless the fields say otherwise. */
export function entry(prefix, fields) {
  const all = { ...fields, 'bind.type': 'personality', 'bind.name': 'writer', ...fields };
  return Object.entries(all)
    .map(([key, value]) => `${prefix}.${key}: ${value}\n`)
    .join('');
}

export function secret(ref) {
  return `\${secrets:${ref}}`;
}

export function messagesOf(config) {
  return config.problems.map((problem) => problem.message).join('\n');
}

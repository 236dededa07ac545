import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { duplicatePersonality } from '../../infra/starter/duplicate-personality.ts';
import { initStateDir } from '../../infra/starter/init-state-dir.ts';
import { loadConfig } from '../../shared/config/load-config.ts';
import { writeFiles } from '../support/scratch-folder.ts';
import { stateDirWith, TOKEN, WRITER } from './state-dir.ts';

const STARTER_POLICY = { approval: 'on', reviewer: 'brand-editor', trustLadder: false };

test('a new state directory is private, loads cleanly, and can send nothing', () => {
  const dir = join(stateDirWith(), 'new');
  expect(initStateDir(dir)).toEqual({
    created: ['config.yaml', 'messaging.json', 'personalities/brand-editor', 'personalities/writer'],
    kept: [],
  });
  const config = loadConfig(dir, {});
  expect([config.problems, config.warnings, config.bots.size]).toEqual([[], undefined, 0]);
  expect(config.allowlist.get('writer')).toEqual([]);
  expect(config.personalities.get('writer').policy).toEqual(STARTER_POLICY);
  for (const path of ['.', ...readdirSync(dir, { recursive: true })]) {
    const stats = statSync(join(dir, path));
    expect(stats.mode & 0o777, path).toBe(stats.isFile() ? 0o600 : 0o700);
  }
});

test("the starter config's examples work once they are uncommented", () => {
  const dir = stateDirWith();
  initStateDir(dir);
  writeFiles(dir, {
    'config.yaml': readFileSync(join(dir, 'config.yaml'), 'utf8').replace(/^# (?=[a-z][\w.]+: )/gm, ''),
    'secrets/telegram/token': TOKEN,
    'secrets/slack/botToken': 'xoxb-1',
    'secrets/slack/appToken': 'xapp-1',
  });
  const config = loadConfig(dir, { ANTHROPIC_API_KEY: 'k' });
  expect(config.problems).toEqual([]);
  expect([...config.bots.keys()].sort()).toEqual(['writer-slack', 'writer-telegram']);
  expect(config.modelFor('brand-editor').apiKey).toBe('k');
});

test('init keeps what is there, and adds nothing to an existing personality', () => {
  const dir = stateDirWith({ 'config.yaml': '# mine', 'personalities/writer/SOUL.md': 'mine' });
  expect(initStateDir(dir).kept).toEqual(['config.yaml', 'personalities/writer']);
  expect(readFileSync(join(dir, 'config.yaml'), 'utf8')).toBe('# mine');
  expect(readdirSync(join(dir, 'personalities/writer'))).toEqual(['SOUL.md']);
  expect(initStateDir(dir).created).toEqual([]);
});

test('init names a place where it cannot write', () => {
  expect(() => initStateDir(join(stateDirWith({ file: '' }), 'file'))).toThrow(/Cannot create .*ETHOS_STATE_DIR/);
});

test('a starter is duplicated with its gate', () => {
  const dir = join(stateDirWith(), 'new');
  expect(duplicatePersonality(dir, 'writer', 'news')).toBe(join(dir, 'personalities/news'));
  expect(loadConfig(dir, {}).personalities.get('news').policy).toEqual(STARTER_POLICY);
});

test("the state directory's own personality is copied in preference, with its folders", () => {
  const dir = stateDirWith({ [WRITER]: 'name: Mine', 'personalities/writer/skills/a.md': 'skill' });
  const folder = duplicatePersonality(dir, 'writer', 'news');
  expect(readFileSync(join(folder, 'skills/a.md'), 'utf8')).toBe('skill');
  expect(loadConfig(dir, {}).personalities.get('news').name).toBe('Mine');
});

test.each([
  ['writer', '../out', 'INVALID_INPUT'],
  ['../personalities/writer', 'news', 'INVALID_INPUT'],
  ['writer', '', 'INVALID_INPUT'],
  ['nobody', 'news', 'NOT_FOUND'],
  ['brand-editor', 'writer', 'CONFLICT'],
  ['torn', 'news', 'INVALID_INPUT'],
])('duplicating %j as %j is refused with %s and leaves nothing behind', (from, id, code) => {
  const dir = stateDirWith({ [WRITER]: 'name: Mine', 'personalities/torn/SOUL.md': '' });
  symlinkSync('gone', join(dir, 'personalities/torn/config.yaml'));
  const before = readdirSync(dir, { recursive: true });
  expect(() => duplicatePersonality(dir, from, id)).toThrow(expect.objectContaining({ code }));
  expect(readdirSync(dir, { recursive: true })).toEqual(before);
});

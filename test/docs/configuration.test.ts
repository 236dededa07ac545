import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../shared/package-path.ts';
import { load, messagesOf, TOKEN, WRITER } from '../config/state-dir.ts';

const page = readFileSync(packagePath('docs', 'reference', 'configuration.md'), 'utf8');
const [main, personality, error, messaging, team] = [...page.matchAll(/```\w+\n([^`]+)```/g)].map((block) => block[1]);

test('the examples in the configuration page make a working state directory', () => {
  const config = load({
    'config.yaml': main,
    'secrets/telegram/token': TOKEN,
    [WRITER]: personality,
    'messaging.json': messaging,
    'teams/desk.yaml': team,
  });
  expect([config.problems, config.warnings]).toEqual([[], undefined]);
  expect(config.bots.get('news').credentials.token).toBe(TOKEN);
  expect(config.personalities.get('writer').policy.channels).toEqual(['telegram', 'slack']);
  expect(config.teams.get('desk')).toEqual(['writer', 'researcher']);
});

test('the error that the page shows is the real one', () => {
  expect(messagesOf(load({ [WRITER]: personality.replace('channels', 'chanels') }))).toBe(error.trim());
});

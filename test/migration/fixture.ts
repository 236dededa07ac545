// What 0.1.0 stored and answered in scenario.ts.
import { join } from 'node:path';
import { linesOf } from '../archive/files.ts';
import { startSetting } from './setting.ts';

export const fileOf = (name) => join(import.meta.dirname, 'format-1', name);
const read = (name) => linesOf(fileOf(name)).map((line) => JSON.parse(line));

export const OLD_KEYS = read('store.jsonl');
export const [OLD, ...ANSWERS] = read('answers.jsonl');
export const oldItem = (name) => ANSWERS.find((answer) => answer.name === name).item;
export const oldValue = (name) => OLD_KEYS.find(({ key }) => key === name).value;
export const oldText = ({ id, revision }) => JSON.parse(oldValue(`text:${id}:${revision}`)).text;

const WRITE = {
  string: (key, value) => [['set', key, value]],
  hash: (key, value) => [['hset', key, value]],
  set: (key, value) => [['sadd', key, ...value]],
  list: (key, value) => [['rpush', key, ...value]],
  zset: (key, value) => [['zadd', key, ...value.toReversed()]],
  stream: (key, value) => value.map(([id, fields]) => ['xadd', key, id, ...fields]),
};

/** Replaces all that the store holds with the fixture. */
export function loadFixture({ root, read }) {
  const writes = OLD_KEYS.flatMap(({ key, type, ttl, value }) => [
    ...WRITE[type](root + key, value),
    ...(ttl ? [['pexpire', root + key, ttl]] : []),
  ]);
  return read(async (redis) => {
    const replies = await redis.pipeline([['del', ...(await redis.keys(`${root}*`))], ...writes]).exec();
    for (const [error] of replies) if (error) throw error;
  });
}

/** The store is in format 1, and its clock stands where the fixture left it. The next host to open it upgrades it. */
export async function startOldWorld(options) {
  const setting = await startSetting(options);
  setting.world.shift(OLD.at - Date.now());
  await loadFixture(setting.world.store);
  return setting;
}

export async function startUpgradedWorld(options) {
  const setting = await startOldWorld(options);
  await setting.world.addHost({ roles: [] });
  return setting;
}

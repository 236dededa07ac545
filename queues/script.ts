import { readFileSync } from 'node:fs';
import { MAX_INTERRUPTIONS, RECENT_MESSAGE_IDS, type Windows } from '../shared/limits.ts';
import { MESSAGE_ONLY_ACTIONS, MOVES } from '../shared/model/life-cycle.ts';
import { packagePath } from '../shared/package-path.ts';
import { FACTS } from '../shared/platforms/facts.ts';
import { AUDIT_FIELDS } from './audit/entry.ts';
import { STORE_FORMAT } from './format.ts';
import { type Field, ITEM_LAYOUT } from './item-row.ts';

const INCLUDE = /^-- @include (\S+)$/gm;
/** A migration's script names the format that it works on. Every other works on the current one. */
const OWN_FORMAT = /^-- @format (\S+)$/m;

function luaTable(entries: [string, unknown][]): string {
  const fields = entries.filter(([, value]) => value !== undefined);
  return `{ ${fields.map(([key, value]) => `["${key}"] = ${JSON.stringify(value)}`).join(', ')} }`;
}

function luaLayout(fields: Field[], isList?: true): string {
  const rules = fields.map(({ name, usual, layout, isList }) => {
    return `${name} = ${layout ? luaLayout(layout, isList) : (JSON.stringify(usual) ?? 'cjson.null')}`;
  });
  return `{ ${[...fields.map(({ name }) => `'${name}'`), ...rules, ...(isList ? ['is_list = true'] : [])].join(', ')} }`;
}

/** The rules of `shared/`, as Lua. A script builds its tables on every run, so it gets only those that it names. */
function constants(windows: Windows, code: string): string[] {
  const pairs = (moves: readonly { from: readonly string[]; to: readonly string[] }[]) =>
    ` ${moves.flatMap(({ from, to }) => from.flatMap((source) => to.map((target) => `${source}>${target} `))).join('')}`;
  const platforms = Object.entries(FACTS);
  const values = {
    WINDOWS: luaTable(Object.entries(windows).filter(([name]) => code.includes(`WINDOWS.${name}`))),
    MOVES: luaTable(Object.entries(MOVES).map(([action, moves]) => [action, pairs(moves)])),
    MESSAGE_ONLY_ACTIONS: luaTable(MESSAGE_ONLY_ACTIONS.map((action) => [action, true])),
    READS_BACK: luaTable(platforms.map(([platform, facts]) => [platform, facts.readsBack])),
    NUMBERS_MESSAGES: luaTable(platforms.map(([platform, facts]) => [platform, facts.numbersMessages])),
    HAS_TITLES: luaTable(platforms.map(([platform, facts]) => [platform, facts.hasTitles])),
    REPLAY_MS: luaTable(platforms.map(([platform, facts]) => [platform, facts.replayMs])),
    AUDIT_FIELDS: `{ ${AUDIT_FIELDS.map((field) => `'${field}'`).join(', ')} }`,
    ITEM_LAYOUT: luaLayout(ITEM_LAYOUT),
    FORMAT: `'${OWN_FORMAT.exec(code)?.[1] ?? STORE_FORMAT}'`,
    MAX_INTERRUPTIONS,
    RECENT_MESSAGE_IDS,
  };
  return Object.entries(values).flatMap(([name, value]) => (code.includes(name) ? [`local ${name} = ${value}`] : []));
}

/** Assembles `lua/<name>.lua`, after the parts that it includes, each once. */
export function buildScript(name: string, windows: Windows): string {
  const folder = packagePath('queues', 'lua');
  const parts = new Map<string, string>();
  const read = (path: string): string => {
    const source = readFileSync(`${folder}/${path}.lua`, 'utf8');
    for (const [, part = ''] of source.matchAll(INCLUDE)) include(part);
    return source;
  };
  const include = (part: string) => {
    if (!parts.has(part)) parts.set(part, read(`parts/${part}`));
  };
  include('prelude');
  const body = read(name);
  const code = [...parts.values(), `local function main()\n${body}\nend`, read('parts/run-calls')].join('\n');
  return [...constants(windows, code), code].join('\n');
}

// Bundler plugins that shorten the command's start. They leave out or put off what most runs never use.
import { readFileSync } from 'node:fs';
import type { Plugin } from 'rolldown';

/** Replaces text in one file of ioredis. The build fails once a new version lacks the text, so no patch is half applied. */
function patchIoredis(file: string, replacements: Record<string, string>): Plugin {
  return {
    name: `patch-ioredis-${file}`,
    transform: {
      filter: { id: `**/ioredis/built/${file}` },
      handler(code) {
        return Object.entries(replacements).reduce((patched, [text, replacement]) => {
          if (!patched.includes(text)) this.error(`ioredis's ${file} no longer has ${text}. Review or drop the patch.`);
          return patched.replace(text, replacement);
        }, code);
      },
    },
  };
}

/**
 * ioredis adds a method to one prototype for each Redis command, and V8 copies the prototype's whole layout for each:
 * megabytes of garbage. Deleting a property first makes V8 keep the prototype as a hash table. Deleting only the newest
 * would not do: V8 then goes back to the layout before it.
 */
const quickCommandTable = patchIoredis('utils/Commander.js', {
  'commands.forEach(':
    '{ const p = Commander.prototype; p.first = p.second = 0; delete p.second; delete p.first; } commands.forEach(',
});

/**
 * ioredis sends a script's text the first time and its SHA-1 after that, and fills in one or the other as it writes the
 * command. Working the hash out only then spares `node:crypto` to a command that runs each script once.
 */
const hashScriptsOnUse = patchIoredis('Script.js', {
  'this.sha = (0, crypto_1.createHash)("sha1").update(lua).digest("hex");':
    'let hash; Object.defineProperty(this, "sha", { get: () => (hash ??= crypto_1.createHash("sha1").update(lua).digest("hex")) });',
  'const sha = this.sha;': 'const script = this;',
  'else if (this.name === "eval") {': 'else {',
  'this.args[0] = sha;': 'this.args[0] = script.sha;',
  'const evalsha = new this.Command("evalsha", [this.sha,': 'const evalsha = new this.Command("evalsha", ["",',
});

/** The `debug` library sets up standard error and asks the terminal about colours, although only DEBUG makes it print. */
const debugOnlyIfAsked = patchIoredis('utils/debug.js', {
  'require("debug")': 'process.env.DEBUG ? require("debug") : { default: () => ({ enabled: false }) }',
});

/** The outbox never makes a Cluster client, which is a quarter of ioredis's code. */
const withoutCluster: Plugin = {
  name: 'without-cluster',
  load: { filter: { id: /ioredis\/built\/cluster\/index\.js$/ }, handler: () => 'exports.default = undefined;' },
};

/** V8 parses JSON faster than it builds the same table from code. */
const commandTableAsJson: Plugin = {
  name: 'command-table-as-json',
  load: {
    filter: { id: /@ioredis\/commands\/built\/commands\.json$/ },
    handler(id) {
      const json = JSON.stringify(JSON.parse(readFileSync(id, 'utf8')));
      return { code: `module.exports = JSON.parse(${JSON.stringify(json)});`, moduleType: 'js' };
    },
  },
};

/** Node compiles a built-in module when it is first required, and these are required far more often than used. */
const SELDOM_USED =
  /(?<=^\s*(?:const|let) \w+ = )require\("(?:node:)?(?:assert|child_process|crypto|os|tls|zlib)"\)(?=;$)/gm;

/** Stands in for a module, and loads it when a property is read or, as with `assert`, when it is called. */
const ON_FIRST_USE = `function onFirstUse$(load, loaded) {
  return new Proxy((...args) => load()(...args), { get: (_, name) => (loaded ??= load())[name] });
}`;

const lazyBuiltIns: Plugin = {
  name: 'lazy-built-ins',
  generateBundle(_options, files) {
    for (const file of Object.values(files)) {
      if (file.type !== 'chunk') continue;
      const code = file.code.replace(SELDOM_USED, 'onFirstUse$$(() => $&)');
      if (code !== file.code) file.code = `${code}\n${ON_FIRST_USE}\n`;
    }
  },
};

export const quickStart = [
  quickCommandTable,
  hashScriptsOnUse,
  debugOnlyIfAsked,
  withoutCluster,
  commandTableAsJson,
  lazyBuiltIns,
];

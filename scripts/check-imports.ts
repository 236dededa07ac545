// Usage: tsx scripts/check-imports.ts [root]
import { packagePath } from '../shared/package-path.ts';
import { type Import, importGraph } from './import-graph.ts';

/** Top to bottom. A layer imports from itself and from those below it. */
const LAYERS = ['surfaces', 'infra', 'workers', 'queues', 'shared'];

const REDIS = /^(ioredis|bullmq)$/;
const PLATFORM_SDKS = /^(grammy|@grammyjs\/.*|@slack\/.*|@discordjs\/.*|discord-api-types|nodemailer)$/;
const NETWORK = /^(net|tls|https?|http2|dns|dgram|undici|ws|ai|@ai-sdk\/.*|@modelcontextprotocol\/.*)$/;
const WAYS_IN = /^(fastify.*|@fastify\/.*|@bull-board\/.*|commander)$/;

const MUST_NOT_KNOW: { layer: string; what: string; matches(item: Import): boolean }[] = [
  { layer: 'surfaces', what: 'Redis keys', matches: ({ target, typeOnly }) => REDIS.test(target) && !typeOnly },
  {
    layer: 'infra',
    what: 'the rules of the life cycle',
    matches: ({ target }) => target === 'shared/model/life-cycle.ts',
  },
  { layer: 'workers', what: 'HTTP routes or the CLI', matches: ({ target }) => WAYS_IN.test(target) },
  { layer: 'queues', what: "any platform's SDK", matches: ({ target }) => PLATFORM_SDKS.test(target) },
  {
    layer: 'shared',
    what: 'Redis or the network',
    matches: ({ target }) => [REDIS, NETWORK, PLATFORM_SDKS, WAYS_IN].some((names) => names.test(target)),
  },
];

const layerOf = (file: string) => file.slice(0, file.indexOf('/'));

function* layerBreaches(file: string, imports: Import[]): Generator<string> {
  const layer = layerOf(file);
  for (const item of imports) {
    if (item.isFile && item.target !== 'package.json' && LAYERS.indexOf(layerOf(item.target)) < LAYERS.indexOf(layer)) {
      yield `${file} imports ${item.target}: imports point down only (${LAYERS.join(' > ')})`;
    }
    const rule = MUST_NOT_KNOW.find((one) => one.layer === layer && one.matches(item));
    if (rule) yield `${file} imports ${item.target}: ${layer}/ must not know ${rule.what}`;
  }
}

/** The client runs in an agent's process, and speaks HTTP only. */
function* clientBreaches(graph: Map<string, Import[]>): Generator<string> {
  const clientFiles = [...graph.keys()].filter((file) => file.startsWith('surfaces/client/'));
  const trails = new Map(clientFiles.map((file) => [file, file]));
  for (const [file, trail] of trails) {
    for (const { target, isFile } of graph.get(file) ?? []) {
      if (REDIS.test(target) || /^(queues|workers|infra\/redis)\//.test(target)) {
        yield `${trail} > ${target}: the client must not reach Redis or worker code`;
      } else if (isFile && !trails.has(target)) {
        trails.set(target, `${trail} > ${target}`);
      }
    }
  }
}

/** One line for each import that closes a circle, found by a depth-first walk. Types and `import()` count. */
function circles(graph: Map<string, Import[]>): string[] {
  const found: string[] = [];
  const visited = new Set<string>();
  function visit(file: string, path: string[]): void {
    if (path.includes(file)) {
      found.push(
        `${[...path.slice(path.indexOf(file)), file].join(' > ')}: files must not import each other in a circle`,
      );
    } else if (!visited.has(file)) {
      visited.add(file);
      for (const target of new Set(graph.get(file)?.map((item) => item.target))) visit(target, [...path, file]);
    }
  }
  for (const file of graph.keys()) visit(file, []);
  return found;
}

const graph = importGraph(process.argv[2] ?? packagePath(), LAYERS);
const breaches = [
  ...[...graph].flatMap(([file, imports]) => [...layerBreaches(file, imports)]),
  ...clientBreaches(graph),
  ...circles(graph),
];
for (const breach of breaches) console.error(breach);
console.log(`Checked the imports of ${graph.size} files: ${breaches.length} not allowed.`);
process.exitCode = breaches.length > 0 ? 1 : 0;

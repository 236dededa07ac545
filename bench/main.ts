// `npm run bench` runs every section, and `npm run bench -- latency posting` only those named.
import { cpus } from 'node:os';
import { agents } from './agents.ts';
import { cards } from './cards.ts';
import { features } from './features.ts';
import { files } from './files.ts';
import { formatting } from './formatting.ts';
import { latency } from './latency.ts';
import type { Row, Section } from './measure.ts';
import { memory } from './memory.ts';
import { outcomes } from './outcomes.ts';
import { people } from './people.ts';
import { rules } from './rules.ts';
import { scale, scheduled, search } from './scale.ts';
import { sizes } from './sizes.ts';
import { startUp } from './start-up.ts';
import { backlog, isolation, lifeCycles, posting } from './throughput.ts';

const SECTIONS: Record<string, Section> = {
  latency,
  formatting,
  cards,
  agents,
  rules,
  outcomes,
  backlog,
  posting,
  lifeCycles,
  isolation,
  memory,
  startUp,
  sizes,
  features,
  files,
  people,
  scale,
  scheduled,
  search,
};

function line({ measure, ours, baseline, unit, atMost, atLeast }: Row): string {
  const amount = (value: number) =>
    `${value < 100 ? value.toPrecision(3) : Math.round(value)}${unit === '/s' ? '' : ' '}${unit}`;
  const ratio = ours / baseline;
  const missed = ratio > (atMost ?? Infinity) || ratio < (atLeast ?? 0);
  const target = (atMost && `≤ ${atMost}×`) || (atLeast && `≥ ${atLeast}×`) || '';
  return `| ${measure} | ${amount(ours)} | ${amount(baseline)} | ${ratio.toFixed(2)}× | ${target}${missed ? ' **missed**' : ''} |`;
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
const unknown = names.filter((name) => !SECTIONS[name]);
if (unknown.length > 0) {
  console.error(`Unknown section ${unknown.join(', ')}. Expected some of: ${Object.keys(SECTIONS).join(', ')}.`);
  process.exit(1);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, appendfsync always, pacing off\n`);
console.log('| Measure | Outbox | Baseline | Ratio | Target |\n|---|---|---|---|---|');
for (const name of names) {
  for (const row of (await SECTIONS[name]?.()) ?? []) console.log(line(row));
}

import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { FINDINGS } from './check.ts';
import { GUARDS } from './guards.ts';
import { runChaos } from './run.ts';

const SHOWN = 3;

function wholeNumber(value) {
  if (/^[1-9]\d{0,8}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}

const { seed, drafts, without } = new Command('npm run chaos --')
  .description('Run three gateways under faults, and check the promises against what the platforms received')
  .option('--seed <n>', 'fixes the drafts and the faults, though not how they interleave', wholeNumber, 1)
  .option('--drafts <n>', 'at least this many; more follow until every fault has struck', wholeNumber, 10_000)
  .addOption(
    new Option(
      '--without <guard>',
      'remove a guard from a copy of the source, and succeed only if that is caught',
    ).choices([...Object.keys(GUARDS), 'each']),
  )
  .parse()
  .opts();

function line(title, counts) {
  const entries = Object.entries(counts).map(([name, count]) => `${name} ${count}`);
  console.log(`${title}: ${entries.join(', ') || 'none'}`);
}

async function run(guardName) {
  const guard = GUARDS[guardName];
  const startedAt = Date.now();
  console.log(`\nSeed ${seed}${guard ? `, without the guard "${guardName}"` : ''}`);
  const limit = setTimeout(() => stop('The run did not end in time.'), 240_000 + drafts * 60);
  const { findings, evidence, ...seen } = await runChaos({ seed, drafts, guard });
  clearTimeout(limit);

  const ofKind = (kind) => findings.filter((finding) => finding.kind === kind);
  console.log(
    `${evidence.drafts.length} drafts in ${Math.round((Date.now() - startedAt) / 1000)} s; ${evidence.pauses.length} pauses checked`,
  );
  line('Faults', seen.faults);
  line("People's requests", seen.requests);
  line('Cards', seen.cards);
  line('Verdicts', seen.verdicts);
  line('Notices', seen.notices);
  line('Webhooks', seen.webhooks);
  line('Tool calls', seen.toolCalls);
  line('Items', seen.states);
  line('Among those sent', seen.kinds);
  line('Posts', seen.posts);
  line('Second copies', seen.duplicates);
  line('Findings', Object.fromEntries(FINDINGS.map((kind) => [kind, ofKind(kind).length])));

  if (guard) {
    const caught = ofKind(guard.finding).length > 0;
    console.log(caught ? `Caught, as "${guard.finding}".` : `NOT CAUGHT: nothing was found "${guard.finding}".`);
    return caught;
  }
  if (findings.length === 0) {
    console.log('Every promise held.');
    return true;
  }
  for (const { kind, what } of FINDINGS.flatMap((kind) => ofKind(kind).slice(0, SHOWN)))
    console.log(`${kind}: ${what}`);
  const file = join(mkdtempSync(join(tmpdir(), 'ethos-chaos-')), 'evidence.json');
  writeFileSync(file, JSON.stringify({ findings, ...evidence }));
  console.log(`FAILED. Every request, post and fault is in ${file}`);
  return false;
}

/** Exiting runs the handlers that end every process of the run. */
function stop(why) {
  console.error(why);
  process.exit(1);
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop('Interrupted.'));
let passed = true;
for (const name of without === 'each' ? Object.keys(GUARDS) : [without]) passed = (await run(name)) && passed;
process.exit(passed ? 0 : 1);

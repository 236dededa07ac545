import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { patched } from './build.ts';
import { FINDINGS } from './check.ts';
import { GUARDS } from './guards.ts';
import { runChaos } from './run.ts';

const SHOWN = 3;
const FOCUSED_DRAFTS = 100;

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
      '--without <guard...>',
      'remove each of these guards in turn from a copy of the source, and succeed only if that is caught within --drafts',
    ).choices([...Object.keys(GUARDS), 'each']),
  )
  .parse()
  .opts();

function line(title, counts) {
  const entries = Object.entries(counts).map(([name, count]) => `${name} ${count}`);
  console.log(`${title}: ${entries.join(', ') || 'none'}`);
}

const ofKind = (findings, kind) => findings.filter((finding) => finding.kind === kind);
const countsOf = (findings) => Object.fromEntries(FINDINGS.map((kind) => [kind, ofKind(findings, kind).length]));
const secondsSince = (time) => Math.round((Date.now() - time) / 1000);

/** Chance decides whether a short run meets the guard, so one that does not is followed by another with the next seed. */
async function runWithout(name) {
  const guard = GUARDS[name];
  const startedAt = Date.now();
  const tries = Math.ceil(drafts / FOCUSED_DRAFTS);
  for (let next = seed; next < seed + tries; next++) {
    const { findings } = await runChaos({ seed: next, drafts: FOCUSED_DRAFTS, guard });
    if (ofKind(findings, guard.finding).length === 0) continue;
    const counts = Object.entries(countsOf(findings)).filter(([, count]) => count > 0);
    const effort = `seed ${next}, ${secondsSince(startedAt)} s`;
    line(`Without "${name}": caught as "${guard.finding}" (${effort}). Findings`, Object.fromEntries(counts));
    return true;
  }
  console.log(
    `Without "${name}": NOT CAUGHT. Nothing was found "${guard.finding}" with seeds ${seed} to ${seed + tries - 1}.`,
  );
  return false;
}

async function runWithoutEach(names) {
  // A patch that no longer applies fails before the first run.
  for (const name of names) patched(GUARDS[name]);
  let caught = 0;
  for (const name of names) if (await runWithout(name)) caught++;
  console.log(`Caught ${caught} of ${names.length}.`);
  return caught === names.length;
}

async function runInFull() {
  const startedAt = Date.now();
  console.log(`Seed ${seed}`);
  const onProgress = (begun) => console.log(`${begun} drafts begun after ${secondsSince(startedAt)} s`);
  const { findings, evidence, ...seen } = await runChaos({ seed, drafts, onProgress });
  console.log(
    `${evidence.drafts.length} drafts in ${secondsSince(startedAt)} s; ${evidence.pauses.length} pauses checked`,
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
  line('Findings', countsOf(findings));

  if (findings.length === 0) {
    console.log('Every promise held.');
    return true;
  }
  for (const { kind, what } of FINDINGS.flatMap((kind) => ofKind(findings, kind).slice(0, SHOWN)))
    console.log(`${kind}: ${what}`);
  const file = join(mkdtempSync(join(tmpdir(), 'ethos-chaos-')), 'evidence.json');
  writeFileSync(file, JSON.stringify({ findings, ...evidence }));
  console.log(`FAILED. Each draft, with its calls and posts, and each fault is in ${file}`);
  return false;
}

// Exiting runs the handlers that end every process of the run.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));
const passed = await (without ? runWithoutEach(without.includes('each') ? Object.keys(GUARDS) : without) : runInFull());
process.exit(passed ? 0 : 1);

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { inject, onTestFinished } from 'vitest';

/** Starts the built command with only the given environment. It is killed when the test ends. */
export function spawnEthos(args, env, input = '') {
  const child = spawn(process.execPath, [inject('ethosBin'), ...args], { env: { PATH: process.env.PATH, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  const exited = once(child, 'close').then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });

  /** The first match in standard output, once there is one. */
  async function printed(pattern) {
    while (!pattern.test(output.stdout)) {
      const ended = await Promise.race([once(child.stdout, 'data').then(() => undefined), exited]);
      if (ended && !pattern.test(output.stdout)) throw new Error(`ethos exited with ${ended.code}: ${ended.stderr}`);
    }
    return pattern.exec(output.stdout);
  }
  return { child, output, exited, printed };
}

/** Runs it to the end. With `--json`, the answer is also parsed. */
export async function runEthos(args, env, input = '') {
  const result = await spawnEthos(args, env, input).exited;
  return { ...result, json: args.includes('--json') ? JSON.parse(result.stdout) : undefined };
}

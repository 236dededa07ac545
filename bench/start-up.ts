import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { inParallel, inTurn, median, post, type Section, timed } from './measure.ts';
import { ETHOS, withTelegram } from './rig.ts';

export function runNode(args: string[], env: NodeJS.ProcessEnv): Promise<number> {
  return timed(() => promisify(execFile)(process.execPath, args, { env }));
}

export const startUp: Section = async () => {
  const samples = await withTelegram({ embedded: true }, async (rig) => {
    await inParallel(20, 1, () => rig.propose(post()));
    const remote = { ETHOS_URL: rig.url, ETHOS_KEY: rig.keys.approver };
    return inTurn(30, {
      node: () => runNode(['-e', '0'], rig.env),
      help: () => runNode([ETHOS, '--help'], rig.env),
      list: () => runNode([ETHOS, 'outbox', 'list'], rig.env),
      remote: () => runNode([ETHOS, 'outbox', 'list'], remote),
    });
  });
  const against = { baseline: median(samples.node), unit: 'ms' };
  return [
    { measure: '`ethos --help`, against `node -e 0`', ours: median(samples.help), ...against, atMost: 1.5 },
    { measure: '`ethos outbox list`, against `node -e 0`', ours: median(samples.list), ...against, atMost: 2.5 },
    {
      measure: '`ethos outbox list` over HTTP, against `node -e 0`',
      ours: median(samples.remote),
      ...against,
      atMost: 2.5,
    },
  ];
};

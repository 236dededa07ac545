import type { Commands } from '../command-groups.ts';
import { printing } from '../output.ts';

export const doctorCommand: Commands = ({ root }) => {
  root
    .command('doctor')
    .description('Check the config, Redis, the bots and the fleet, and list what is not gated. Posts nothing')
    .action(
      printing(async () => {
        const { examine, reportOf, summaryOf } = await import('../doctor/doctor.ts');
        const findings = await examine(process.env);
        const first = findings.find(({ level }) => level === 'error');
        if (first) process.exitCode = 1;
        const failure = first && {
          ok: false,
          error: { code: 'UNHEALTHY', message: `${summaryOf(findings)} The first: ${first.message}` },
        };
        return { json: { ...failure, findings }, text: reportOf(findings) };
      }),
    );
};

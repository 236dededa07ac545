import type { Declare } from '../declare.ts';
import { printing } from '../output.ts';

export const doctorCommand: Declare = (command) => {
  command.option('--verbose', 'show every check, and what is never gated').action(
    printing(async ({ verbose }: { verbose?: boolean }) => {
      const { examine } = await import('../doctor/doctor.ts');
      const { reportOf, summaryOf } = await import('../doctor/report.ts');
      const findings = await examine(process.env);
      const first = findings.find(({ level }) => level === 'error');
      if (first) process.exitCode = 1;
      const failure = first && {
        ok: false,
        error: { code: 'UNHEALTHY', message: `${summaryOf(findings)} The first: ${first.message}` },
      };
      const colour = process.stdout.isTTY && !process.env.NO_COLOR;
      return { json: { ...failure, findings }, text: reportOf(findings, { verbose, colour }) };
    }),
  );
};

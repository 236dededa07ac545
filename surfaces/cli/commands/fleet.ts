import type { Command } from 'commander';
import type { Input } from '../../../shared/api/schemas.ts';
import { describeScope, hostNoticeLine } from '../../../shared/describe.ts';
import type { Pause, PauseScope, Status } from '../../../shared/fleet.ts';
import { storageConcerns, storageLine } from '../../../shared/storage-health.ts';
import { reveal, revealLine } from '../../../shared/text/invisible.ts';
import { resumeAdvice } from '../advice.ts';
import type { Declare } from '../declare.ts';
import { itemTable } from '../item-view.ts';
import { asLines, asParagraphs, printing, printNote, shownTime, table } from '../output.ts';
import { withApi } from '../reach.ts';

function pauseLine(pause: Pause): string {
  const reasons = [pause, pause.again].flatMap((one) =>
    one ? `by ${one.by} at ${shownTime(one.at)} — ${one.reason}` : [],
  );
  return revealLine(`Paused: ${describeScope(pause)}, ${reasons.join('; again ')}`);
}

function concernsOf({ now, storage, hosts, bots, counts, pauses, policyDrift, quorumProblems = [] }: Status): string[] {
  const stuck = counts.failed + counts.unconfirmed;
  return [
    ...pauses.map(pauseLine),
    ...quorumProblems.map(revealLine),
    ...hosts.flatMap(({ id, notices }) => notices.map((notice) => revealLine(hostNoticeLine(id, notice)))),
    ...bots
      .filter((bot) => bot.backlog > 0 && bot.hosts.length === 0)
      .map((bot) => `No live host holds ${bot.key}, which has ${bot.backlog} approved. Start its gateway.`),
    ...(policyDrift ? ['Live hosts have different policies. `ethos doctor` says which.'] : []),
    ...storageConcerns(storage, now).map(({ message, fix }) => `${message} ${fix}`),
    ...(stuck > 0 ? [`${stuck} failed or unconfirmed: ethos outbox list --state failed,unconfirmed`] : []),
  ];
}

function statusPage(status: Status): string {
  const { now, hosts, bots, counts, oldestWaitingAt, storage } = status;
  const hostRows = hosts.map((host) => [
    host.id,
    host.live ? 'live' : `silent ${Math.round((now - host.seenAt) / 1000)} s`,
    host.roles.join(','),
    host.bots.length,
    host.policyDigest,
  ]);
  const botRows = bots.map((bot) => [
    bot.key,
    bot.platform ?? '-',
    bot.backlog,
    bot.hosts.join(', ') || 'no live host',
  ]);
  const items = Object.entries(counts).flatMap(([state, count]) => (count > 0 ? [`${count} ${state}`] : []));
  return asParagraphs(
    table(
      ['HOST', 'HEARTBEAT', 'ROLES', 'BOTS', 'POLICY'],
      hostRows,
      'No host is running. Start one with `ethos gateway start`.',
    ),
    table(['BOT', 'PLATFORM', 'BACKLOG', 'HELD BY'], botRows, 'No bot is configured.'),
    `Items: ${items.join(', ') || 'none'}${oldestWaitingAt ? `\nWaiting since: ${shownTime(oldestWaitingAt)}` : ''}`,
    storage && `Store: ${storageLine(storage, now)}`,
    concernsOf(status).join('\n'),
  );
}

function scoped(command: Command): Command {
  return command
    .option('--personality <id>', 'only this personality')
    .option('--bot <id>', 'only this bot')
    .option('--target <platform:chat>', 'only this destination');
}

export const statusCommand: Declare = (command) => {
  command.action(
    printing(async () => {
      const status = await withApi((api) => api.status({}));
      return { json: status, text: statusPage(status) };
    }),
  );
};

export const pauseCommand: Declare = (command) => {
  scoped(command)
    .option('--reason <text>', 'for the audit log and the owner')
    .option('--revoke', 'also withdraw the approvals, so that nothing goes out on resume')
    .action(
      printing(async (options: Input<'pause'>) => {
        const paused = await withApi((api) => api.pause(options));
        const text = asLines(
          `Paused ${revealLine(describeScope(options))}. No host will open another attempt.`,
          paused.note && revealLine(paused.note),
          options.revoke && `Approvals withdrawn: ${paused.revoked}.`,
          paused.open.length > 0 &&
            `These calls were already under way, and may still post:\n${itemTable(paused.open)}`,
        );
        return { json: paused, text };
      }),
    );
};

export const incidentCommand: Declare = (command) => {
  command.arguments('<item> <reason>').action(
    printing(async (id: string, reason: string) => {
      const incident = await withApi((api) => api.incident({ id, reason }));
      const { paused } = incident;
      printNote(`Paused ${describeScope(paused)}. \`${resumeAdvice(paused)}\` lifts it.`);
      return { json: incident, text: reveal(JSON.stringify(incident, null, 2)) };
    }),
  );
};

export const resumeCommand: Declare = (command) => {
  scoped(command).action(
    printing(async (scope: PauseScope) => {
      const { pauses } = await withApi((api) => api.resume(scope));
      const lifted = `Lifted the pause on ${revealLine(describeScope(scope))}. Others remain.`;
      const text = pauses.length > 0 ? asLines(lifted, ...pauses.map(pauseLine)) : 'Resumed. Nothing is paused.';
      return { json: { pauses }, text };
    }),
  );
};

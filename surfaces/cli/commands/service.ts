import { resolve } from 'node:path';
import type { Declare } from '../declare.ts';
import { printing } from '../output.ts';
import { type Flags, listening, smtpListenOf } from './gateway.ts';

function gatewayArguments(flags: Flags): string[] {
  const smtp = smtpListenOf(flags);
  const values = {
    '--host': flags.host,
    '--port': flags.port,
    '--smtp-host': smtp?.host,
    '--smtp-port': smtp?.port,
    '--smtp-cert': smtp?.certFile && resolve(smtp.certFile),
    '--smtp-key': smtp?.keyFile && resolve(smtp.keyFile),
  };
  return Object.entries(values).flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)]));
}

async function load() {
  const { serviceManager } = await import('../service/managers.ts');
  return { manager: serviceManager(process.platform, process.env), ...(await import('../service/install.ts')) };
}

export const serviceCommands: Declare = (service) => {
  listening(service.command('install').description('Start the gateway as a user service, or restart it')).action(
    printing(async (flags: Flags) => {
      const { manager, install } = await load();
      const args = [resolve(process.argv[1] ?? ''), 'gateway', 'start', ...gatewayArguments(flags)];
      return install(manager, { command: [process.execPath, ...args], listen: flags }, process.env);
    }),
  );
  service
    .command('uninstall')
    .description('Stop the service and remove it; nothing stored is deleted')
    .action(
      printing(async () => {
        const { manager, uninstall } = await load();
        return uninstall(manager);
      }),
    );
};

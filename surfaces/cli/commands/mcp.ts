import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { gatewayNotActive, messageOf, OutboxError } from '../../../shared/errors.ts';
import { repeated } from '../arguments.ts';
import type { Declare } from '../declare.ts';
import { remoteApi } from '../reach.ts';
import { stopRequested } from '../shutdown.ts';

interface ProxyFlags {
  personality?: string;
  name?: string;
  wait?: number;
  url?: string;
  header?: string[];
}

function seconds(given: string): number {
  const match = /^(\d+(?:\.\d+)?)s?$/.exec(given);
  if (match) return Number(match[1]);
  throw new OutboxError('INVALID_INPUT', `--wait takes a number of seconds, such as 30; got "${given}".`);
}

function folders(given: string, earlier: string[] = []): string[] {
  if (given && statSync(given, { throwIfNoEntry: false })?.isDirectory()) return [...earlier, resolve(given)];
  throw new OutboxError('INVALID_INPUT', `--files takes a folder that exists; got "${given}".`);
}

async function upstreamOf(command: string[], { url, header }: ProxyFlags) {
  if (url === undefined && command.length > 0 && !header) {
    return (await import('../../mcp/command-upstream.ts')).commandUpstream(command);
  }
  if (url === undefined || command.length > 0) {
    throw new OutboxError('INVALID_INPUT', 'Name one server: its command after --, or its --url with any --header.');
  }
  const [{ httpUpstream }, { operatorHeaders }] = await Promise.all([
    import('../../mcp/http-upstream.ts'),
    import('../../mcp/http-headers.ts'),
  ]);
  return httpUpstream(url, operatorHeaders(header ?? [], process.env));
}

export const mcpCommands: Declare = (mcp) => {
  mcp
    .option('--personality <id>', 'who is acting (host keys only)')
    .option('--files <folder>', 'let the model attach the files under it; repeatable', folders)
    .action(async ({ personality, files }: { personality?: string; files?: string[] }) => {
      const [{ serveStdio }, { mcpServers }, { stdioTransport }, { agentApi }] = await Promise.all([
        import('@modelcontextprotocol/server/stdio'),
        import('../../mcp/server.ts'),
        import('../../mcp/stdio-transport.ts'),
        import('../../client/agent-api.ts'),
      ]);
      // It serves even with no usable key: clients hide standard error, but show what a tool answers.
      const agent = remoteApi().then(
        (api) => agentApi(api, { personality }, files),
        (error) => {
          throw gatewayNotActive(messageOf(error));
        },
      );
      agent.catch((error) => process.stderr.write(`${messageOf(error)}\n`));
      const serverFor = mcpServers();
      serveStdio(() => serverFor(() => agent), { transport: stdioTransport() });
    });

  mcp
    .command('proxy')
    .usage('[options] (--url <url> | -- <command...>)')
    .description("Put the outbox's gates in front of another MCP server's tools")
    .argument('[command...]', 'what starts that server on stdio')
    .option('--url <url>', 'the address of a remote server, in place of a command')
    .option('--header <header>', '"Name: value", sent to the remote server; repeatable', repeated)
    .option('--name <server>', 'name its gates <server>.<tool>, to keep them apart from those of other servers')
    .option('--wait <seconds>', 'how long a gated call waits for a person (default: 45)', seconds)
    .action(async (command: string[], _options, proxy) => {
      const flags: ProxyFlags = proxy.optsWithGlobals();
      const { personality, name, wait } = flags;
      const upstream = await upstreamOf(command, flags);
      const [api, { runProxy }, { TOOL_WAIT_SECONDS }, { randomUUID }] = await Promise.all([
        remoteApi(),
        import('../../mcp/proxy.ts'),
        import('../../client/wait-for.ts'),
        import('node:crypto'),
      ]);
      const options = {
        personality,
        name,
        waitSeconds: wait ?? TOOL_WAIT_SECONDS,
        runId: `mcp-${randomUUID().slice(0, 8)}`,
      };
      process.exitCode = await runProxy(api, options, upstream, stopRequested());
    });
};

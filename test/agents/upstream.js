// An MCP server whose tools misbehave. Each call that reaches it is appended to the file named by its argument.
import { appendFileSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const text = (said) => ({ content: [{ type: 'text', text: said }] });
const TOOLS = {
  note: ({ words }) => text(words),
  crash: () => process.exit(3),
  hang: () => new Promise(() => {}),
  fail: () => Promise.reject(new Error('out of paper')),
  ask: (_, state) => (state ? text(`went on from ${state}`) : { resultType: 'input_required', requestState: 'step-2' }),
};

console.log('A banner that is not JSON-RPC');
serveStdio(() => {
  const server = new Server({ name: 'upstream', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', ({ params }) => {
    const names = Object.keys(TOOLS);
    const page = params?.cursor ? names.slice(2) : names.slice(0, 2);
    const tools = page.map((name) => ({ name, inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } }));
    return { tools, nextCursor: params?.cursor ? undefined : 'more' };
  });
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
    appendFileSync(process.argv[2], `${params.name}\n`);
    return TOOLS[params.name](params.arguments, mcpReq.requestState());
  });
  return server;
});

// The SDK's own transport rounds large numbers, and drops the answers to calls in flight when its input ends, although
// their drafts are stored. This one never closes by itself: the process exits once the last answer is written.
import { parseJSONRPCMessage, type Transport } from '@modelcontextprotocol/server';
import { parseJson, stringifyJson } from '../../shared/text/exact-json.ts';
import { errorFor, RPC_ERRORS } from './json-rpc.ts';
import { readLines } from './read-lines.ts';

export function stdioTransport(): Transport {
  const write = (message: object) => void process.stdout.write(`${stringifyJson(message)}\n`);

  function receive(line: string): void {
    try {
      transport.onmessage?.(parseJSONRPCMessage(parseJson(line)));
    } catch (error) {
      const code = error instanceof SyntaxError ? RPC_ERRORS.parse : RPC_ERRORS.invalidRequest;
      write(errorFor(null, code, 'The line is not a JSON-RPC message.'));
    }
  }

  const transport: Transport = {
    start: async () => void readLines(process.stdin, receive),
    send: async (message) => write(message),
    async close() {
      process.stdin.destroy();
      transport.onclose?.();
    },
  };
  return transport;
}

import type { FastifyInstance } from 'fastify';
import { OutboxError } from '../../shared/errors.ts';
import { parseJson, stringifyJson } from '../../shared/text/exact-json.ts';

/**
 * Fastify's parser would turn bad UTF-8 into U+FFFD, which changes a draft's text, would round numbers, and would
 * refuse a tool argument named `__proto__`, which is only data here.
 */
export function jsonBodies(app: FastifyInstance): void {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  app.setReplySerializer((payload) => stringifyJson(payload));
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_request, body: Buffer, done) => {
    let parsed: unknown;
    try {
      parsed = body.length === 0 ? undefined : parseJson(decoder.decode(body));
    } catch (error) {
      if (error instanceof RangeError)
        return done(new OutboxError('TOO_LARGE', 'The body nests too deeply. Flatten it.'));
      // The parser's own message would quote the draft.
      return done(
        new OutboxError('INVALID_INPUT', `The body is not valid ${error instanceof SyntaxError ? 'JSON' : 'UTF-8'}.`),
      );
    }
    done(null, parsed);
  });
}

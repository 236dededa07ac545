// Files in and out, streamed. They are served from the pane's origin, so no answer may be something that a browser runs.
import { once } from 'node:events';
import { Readable } from 'node:stream';
import type { FastifyRequest } from 'fastify';
import { perform } from '../../queues/api.ts';
import { fileHeaders } from '../../shared/api/file-headers.ts';
import { API_PREFIX, ROUTES } from '../../shared/api/routes.ts';
import { parseInput } from '../../shared/api/schemas.ts';
import { OutboxError } from '../../shared/errors.ts';
import { checkFileSize } from '../../shared/file-size.ts';
import { authorize } from './authenticate.ts';
import { extendDeadline } from './body-limits.ts';
import type { HttpContext, Routes } from './context.ts';

const INERT = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

async function* bodyOf(context: HttpContext, request: FastifyRequest): AsyncGenerator<Uint8Array> {
  try {
    // The connection must outlive a refusal in mid-upload, to carry it.
    for await (const chunk of request.raw.iterator({ destroyOnReturn: false })) {
      extendDeadline(request.raw);
      yield chunk;
    }
  } catch {
    throw new OutboxError('INVALID_INPUT', 'The upload was cut off, and nothing was kept.');
  }
  // A key can be revoked during a slow upload.
  await authorize(context, request, 'upload');
}

export const fileRoutes: Routes = (app, context) => {
  const { store, config } = context;
  // The body is left unread here, whatever type it claims to be.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _body, done) => done(null));

  app.post(API_PREFIX + ROUTES.upload.path, async (request) => {
    try {
      const principal = await authorize(context, request, 'upload');
      extendDeadline(request.raw);
      checkFileSize(Number(request.headers['content-length'] ?? 0));
      if (/^multipart\//i.test(request.headers['content-type'] ?? ''))
        throw new OutboxError('INVALID_INPUT', 'Send the bytes as the body, not as a form: curl --data-binary @file.');
      const input = parseInput('upload', { ...(request.query as object), content: bodyOf(context, request) });
      return await perform({ store, config, principal }, 'upload', input);
    } finally {
      // Many clients read no answer until they have sent everything. The deadline bounds how much is discarded.
      request.raw.resume();
    }
  });

  app.get<{ Params: { id: string } }>(API_PREFIX + ROUTES.download.path, async (request, reply) => {
    reply.headers(INERT);
    const principal = await authorize(context, request, 'download');
    const { file, content } = await perform({ store, config, principal }, 'download', request.params);
    const body = Readable.from(content, { objectMode: false });
    // Until the first piece is read, a failure can still be answered as an error. A later one cuts the connection.
    await once(body, 'readable');
    return reply.headers(fileHeaders(file)).send(body);
  });
};

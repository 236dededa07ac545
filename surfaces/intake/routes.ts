// The HTTP side of intake addresses. The path holds the secret, so nothing here may log a request's URL.
import type { FastifyReply, FastifyRequest } from 'fastify';
import { intakeOf } from '../../queues/intakes.ts';
import { INTAKE_PATH } from '../../shared/api/routes.ts';
import { OutboxError } from '../../shared/errors.ts';
import type { Principal } from '../../shared/principal.ts';
import { extendDeadline } from '../http/body-limits.ts';
import type { Routes } from '../http/context.ts';
import { answerAccepted, answerRefused, type Service } from './answers.ts';
import { readBody } from './read-body.ts';
import { submit } from './submit.ts';

interface Call {
  Params: { secret: string };
  Querystring: { wait?: string; thread_id?: string };
}

export const intakeRoutes: Routes = (app, { store, config, log }) => {
  // The body stays unread until the secret has been checked.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _body, done) => done(null));

  async function receive({ raw, params, query }: FastifyRequest<Call>, reply: FastifyReply) {
    let service: Service = 'slack';
    let name: string | undefined;
    try {
      ({ name } = await intakeOf(store, params.secret));
      extendDeadline(raw);
      const body = await readBody(raw);
      const { convert, serviceOf } = await import('./convert.ts');
      service = serviceOf(body);
      if (query.thread_id) body.payload.values.thread_id = query.thread_id;
      const { fields, notes, ...rest } = convert(body, service);

      // An address can be revoked during a slow upload.
      const { personality, to, bot } = await intakeOf(store, params.secret);
      const principal: Principal = { name: `intake:${name}`, role: 'agent', personalities: [personality] };
      const [itemId = ''] = await submit(
        { store, config, principal },
        { ...rest, fields: { ...fields, to, bot }, notes: [`Came to the intake address ${name}.`, ...notes] },
      );
      return answerAccepted(reply, service, /^(true|1)$/i.test(String(query.wait)), itemId, fields.body);
    } catch (error) {
      if (!(error instanceof OutboxError)) throw error;
      // Few senders show the answer to anyone. Only the code is logged, since a message can quote the payload.
      if (name) log.warn({ intake: name, code: error.code }, 'refused a webhook payload');
      return answerRefused(reply, service, error);
    } finally {
      // Many clients read no answer until they have sent everything. The deadline bounds how much is discarded.
      raw.resume();
    }
  }

  // Discord takes Slack's payloads under /slack.
  for (const suffix of ['', '/slack']) app.post<Call>(`${INTAKE_PATH}/:secret${suffix}`, receive);
};

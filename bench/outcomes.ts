import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { LOOPBACK, listenOnLoopback } from '../infra/stand-ins/loopback.ts';
import { untilPosted } from './latency.ts';
import { inTurn, median, post, prose, type Section } from './measure.ts';
import { withTelegram } from './rig.ts';

/** The floor's job posts a body of about an event's size to the same endpoint, unsigned. */
export const outcomes: Section = async () => {
  const calls = new EventEmitter();
  const { port, close } = await listenOnLoopback(
    createServer((request, response) => {
      request.resume().on('end', () => {
        calls.emit('call');
        response.writeHead(204).end();
      });
    }),
  );
  const url = `http://${LOOPBACK}:${port}/hook`;
  const endpoint = { nextPost: () => once(calls, 'call') };
  const settings = { 'webhooks.0.url': url, 'webhooks.0.secret': `whsec_${Buffer.alloc(32, 1).toString('base64')}` };

  const { ours, floor } = await withTelegram({ settings }, async (rig) => {
    const { addJob } = await rig.startFloor();
    return inTurn(200, {
      async ours() {
        const id = await rig.propose(post());
        return untilPosted(endpoint, () =>
          rig.approver(`/approvals/${id}/decide`, { decision: 'reject', revision: 1 }),
        );
      },
      floor: () => untilPosted(endpoint, () => addJob({ platform: 'webhook', target: url, body: prose(1000) })),
    });
  }).finally(close);
  return [{ measure: 'Decision to webhook', ours: median(ours), baseline: median(floor), unit: 'ms', atMost: 2 }];
};

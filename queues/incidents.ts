// When something has gone wrong with an item: stop its route, and keep a record that can be shared without its words.
import { destinationOf } from '../shared/describe.ts';
import { envelopeOf } from '../shared/model/flat-item.ts';
import { actorOf } from '../shared/principal.ts';
import { readVisibleItem } from './items.ts';
import type { Handler } from './outbox.ts';
import { pause } from './pauses.ts';
import { history, show } from './reading.ts';

export const incident: Handler<'incident'> = async (request, { id, reason }) => {
  const { store, principal } = request;
  const envelope = envelopeOf(await readVisibleItem(request, id));
  // A destination may be shared, so an approver stops their own personality instead.
  const scope =
    principal.role === 'admin' ? { target: destinationOf(envelope) } : { personality: envelope.personalityId };
  // The owner is told of every pause, with its reason.
  const { open } = await pause(request, { ...scope, reason: `incident on ${id}: ${reason}` });
  await store.commit('incident', { id, reason, actor: actorOf(principal) });

  const [{ item, attempts }, { revisions, rows }] = await Promise.all([
    show(request, { id }),
    history(request, { id }),
  ]);
  const { state, createdAt, sentAt, eventId, dataClass, routeVersion, rule, approvedBy, approvedAt } = item;
  return {
    paused: scope,
    stillInFlight: open.map((one) => one.id),
    record: {
      item: {
        id,
        ...envelope,
        state,
        createdAt,
        sentAt,
        eventId,
        dataClass,
        routeVersion,
        rule,
        approvedBy,
        approvedAt,
      },
      revisions: revisions.map(({ revision, contentHash, author, createdAt }) => ({
        revision,
        contentHash,
        author,
        createdAt,
      })),
      attempts,
      // A person's reason, like an agent's note, may quote the draft.
      rows: rows.map(({ cause: _cause, uncertainty: _uncertainty, ...row }) => row),
    },
  };
};

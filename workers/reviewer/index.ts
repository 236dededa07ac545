import { setMaxListeners } from 'node:events';
import { QUEUES } from '../../queues/jobs.ts';
import { readForReview, recordReview } from '../../queues/reviews.ts';
import { type StartRole, troubleReporter } from '../role.ts';
import { reviewDraft } from './review-draft.ts';

const REVIEWS_AT_ONCE = 16;

export const startReviewer: StartRole = async ({ store, config, log }) => {
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);

  const consumer = await store.jobs.consume(
    QUEUES.review,
    REVIEWS_AT_ONCE,
    async ({ subject: id }) => {
      const draft = await readForReview(store, id);
      if (!draft) return;
      const { verdict, reasons } = await reviewDraft({
        ...draft,
        config: config.current(),
        timeoutMs: store.windows.reviewMs,
        signal,
      });
      // A turn cut short by shutdown is left to another host.
      if (signal.aborted) return { againInMs: 0 };
      await recordReview(store, draft.item, verdict, reasons);
      log.info({ item: id, verdict }, 'reviewed; waiting for a person');
    },
    troubleReporter(log, 'a review was interrupted'),
  );

  return {
    stop() {
      stopping.abort();
      return consumer.close();
    },
  };
};

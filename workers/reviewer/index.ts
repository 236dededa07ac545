// Reviews drafts in turns. Each personality with drafts in review has one job across the fleet, which reviews a few of
// them and then goes to the back of the queue. So a personality's backlog fills one slot, however long it is.
import { setMaxListeners } from 'node:events';
import { openFile } from '../../queues/files/read.ts';
import { QUEUES } from '../../queues/jobs.ts';
import { readForReview, recordReview, takeReviewTurn } from '../../queues/reviews.ts';
import { type StartRole, troubleReporter } from '../role.ts';
import { reviewDraft } from './review-draft.ts';

const PERSONALITIES_AT_ONCE = 8;
const DRAFTS_PER_TURN = 4;
const UNREADABLE = 'Not reviewed: the stored text cannot be read. Reject the draft, or restore it from a backup.';

export const startReviewer: StartRole = async ({ store, config, log }) => {
  const reportTrouble = troubleReporter(log, 'a review was interrupted');
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);

  /** Passes the draft on to a person, with a verdict or with the reason to skip the model. False if it was gone. */
  async function review(id: string, skipReason?: string): Promise<boolean> {
    const draft = await readForReview(store, id);
    if (!draft) return false;
    const { text } = draft;
    const { verdict, reasons } =
      skipReason || text === undefined
        ? { verdict: 'unavailable' as const, reasons: skipReason ?? UNREADABLE }
        : await reviewDraft({
            ...draft,
            text,
            config: config.current(),
            readFile: (file) => openFile(store, file),
            timeoutMs: store.windows.reviewMs,
            signal,
          });
    // A review cut short by shutdown is left to another host.
    if (signal.aborted) return true;
    await recordReview(store, draft.item, verdict, reasons);
    log.info({ item: id, verdict }, 'reviewed; waiting for a person');
    return true;
  }

  const consumer = await store.jobs.consume(
    QUEUES.review,
    PERSONALITIES_AT_ONCE,
    async ({ subject: personality }) => {
      const limit = config.current().limits.reviewsPerHour;
      const { toReview = [], overLimit = [] } = await takeReviewTurn(store, personality, DRAFTS_PER_TURN, limit);
      const skipReason = `Not reviewed: ${personality} is over its ${limit} reviews an hour (limits.reviewsPerHour).`;
      const reviews = [...toReview.map((id) => review(id)), ...overLimit.map((id) => review(id, skipReason))];
      const progress = await Promise.all(reviews.map((done) => done.catch(reportTrouble)));
      // After a turn that moved nothing, the reconciler adds the job again if its marker remains.
      return progress.includes(true) ? { againInMs: 0 } : undefined;
    },
    reportTrouble,
  );

  return {
    stop() {
      stopping.abort();
      return consumer.close();
    },
  };
};

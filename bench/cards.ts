import { untilPosted } from './latency.ts';
import { inTurn, median, post, type Section } from './measure.ts';
import { withTelegram } from './rig.ts';

const OWNER = { id: 42 };

export const WITH_CARDS = { 'channel_filter.telegram.ownerUserId': OWNER.id };

export const cards: Section = () =>
  withTelegram({ settings: WITH_CARDS }, async (rig, telegram) => {
    const { addJob } = await rig.startFloor();
    let id = '';
    const { floor, card, tap } = await inTurn(400, {
      floor: () => untilPosted(telegram, () => addJob(post())),
      card: () =>
        untilPosted(telegram, async () => {
          id = await rig.propose(post());
        }),
      async tap() {
        const shown = telegram.posts.at(-1);
        if (!shown) throw new Error('No card came.');
        const finished = telegram.nextRequest(
          ({ method, body }) => method === 'editMessageText' && /^Sent /m.test(String(body.text)),
        );
        const ms = await untilPosted(telegram, () => telegram.tap(OWNER, shown, `obx:a:${id}:1`).toast);
        await finished;
        return ms;
      },
    });
    const against = { baseline: median(floor), unit: 'ms', atMost: 3 };
    return [
      { measure: 'Propose to card', ours: median(card), ...against },
      { measure: 'Tap to post', ours: median(tap), ...against },
    ];
  });

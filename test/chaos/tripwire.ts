// Runs inside a gateway. The run arms it with a step of delivery, and the next post to reach that step sets it off.
import { openAdapter as openRealAdapter } from '../../workers/platforms/open-adapter.ts';

const ARMED_MS = 15_000;

/** The posts that have passed their last check, and whose call has not ended. */
const calling = new Set();
let armed;
process.on('message', (message) => {
  function disarm() {
    if (armed !== message) return;
    armed = undefined;
    process.send({});
  }
  armed = message;
  setTimeout(disarm, ARMED_MS);
});

function tripped(step) {
  if (armed?.step !== step) return false;
  const { signal } = armed;
  armed = undefined;
  process.send({ calling: [...calling].map(({ itemId }) => itemId) });
  if (signal) process.kill(process.pid, signal);
  return true;
}

export async function wireStore(store) {
  const { evaluate } = store;
  const redis = await store.read(async (connection) => connection);
  store.evaluate = async (script, args) => {
    if (script === 'begin') tripped('checked');
    if (script === 'settle') tripped('answered');
    const replied = evaluate(script, args);
    // The script is on its way, and its reply will not come back.
    if (tripped(`reply to ${script}`)) redis.stream.destroy();
    const reply = await replied;
    if (args.next && reply.result.item) tripped('claimed');
    if (script === 'begin' && reply.result.attempt) tripped('begun');
    if (script === 'settle') tripped('settled');
    return reply;
  };
}

/** Takes the place of the publisher's `openAdapter` in the run's build. */
export async function openAdapter(bot) {
  const adapter = await openRealAdapter(bot);
  return {
    ...adapter,
    send(post, signal, context) {
      calling.add(post);
      tripped('calling');
      const midCall = setTimeout(tripped, 1, 'in the call');
      return adapter.send(post, signal, context).finally(() => {
        clearTimeout(midCall);
        calling.delete(post);
      });
    },
  };
}

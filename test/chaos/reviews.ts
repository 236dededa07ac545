// The reviewer's model, which fails about one call in six.
import { failure, startModel } from '../../infra/stand-ins/model.ts';
import { markOf } from './texts.ts';

const REPLIES = {
  pass: () => 'PASS Nothing is wrong.',
  fail: () => 'FAIL The figures are wrong.',
  rambling: () => 'It is hard to say.',
  'server-error': () => failure(500, 'The model is overloaded.'),
  refusal: () => failure(401, 'The key is wrong.'),
  silence: () => new Promise(() => {}),
};
const KINDS = [...Object.keys(REPLIES), ...Array(9).fill(['pass', 'fail']).flat()];

/** `replies` is the record of what it answered about each draft. */
export async function startReviewersModel(random) {
  const replies = [];
  const model = await startModel(({ prompt }) => {
    const kind = random.pick(KINDS);
    replies.push({ draft: markOf(prompt).draft, kind });
    return REPLIES[kind]();
  });
  return { ...model, replies };
}

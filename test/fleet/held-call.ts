/** The platform stores its next post, and keeps the answer back until `answer` is called. */
export function holdNextCall(standIn) {
  let answer;
  const until = new Promise((resolve) => {
    answer = resolve;
  });
  standIn.failNext({ kind: 'delay', until, stored: true });
  return { arrived: standIn.nextPost(), answer };
}

export const textsOn = (standIn) => standIn.posts.map((post) => post.text);

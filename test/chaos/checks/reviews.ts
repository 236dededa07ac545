/** The model's replies that can lead to each verdict. Anything can end as `unavailable`. */
const CAUSES = { pass: 'pass', fail: 'fail', unclear: 'rambling' };

export function checkReview(draft, report) {
  const { item, reviewed, replies } = draft;
  if (!reviewed || !item) return;
  const verdict = item.review?.verdict;
  if (verdict in CAUSES && !replies.includes(CAUSES[verdict])) {
    report('wrong verdict', draft, `shows "${verdict}", and the model's replies were: ${replies.join(', ') || 'none'}`);
  }
  if (!verdict && item.revision === 1 && item.state !== 'awaiting_review') {
    report('wrong verdict', draft, 'reached a person with no verdict');
  }
}

// Separates a model's thinking from its answer, for servers that return both as one text.

/** Names in tags such as `<think>`, `<seed:think>`, `[THINK]` and `◁think▷`. */
const NAME = String.raw`(?:\w{1,12}:)?(?:think(?:ing)?|thoughts?|reasoning|reflection|analysis|scratchpad|inner_monologue)`;

const OPENERS = [
  String.raw`[<\[◁]${NAME}[>\]▷]`,
  String.raw`<\|(?:begin_of_thought|start_thinking)\|>`,
  String.raw`<\|channel\|?>(?:analysis|thought)`,
  String.raw`^(?:Thinking\.\.\.|Here is my thought process:|Here are my reasoning steps:)`,
];

const CLOSERS = [
  String.raw`[<\[◁]/${NAME}[>\]▷]`,
  String.raw`<\|(?:end_of_thought|end_thinking)\|>`,
  String.raw`<\|channel\|>final<\|message\|>|assistantfinal|<channel\|>`,
  String.raw`\.\.\.done thinking\.|Here is my response:|\[BEGIN FINAL RESPONSE\]`,
];

const MARKS = new RegExp(`(?<opener>${OPENERS.join('|')})|${CLOSERS.join('|')}`, 'gi');

interface Separated {
  /** What follows the last thought. Empty if the model never stopped thinking. */
  answer: string;
  /** The text before a first mark that closes. A chat template may have put the opening mark in the prompt. */
  unopened: string;
  /** There is text between two thoughts, or before an opening mark. */
  hasStrayText: boolean;
}

export function separateThinking(text: string): Separated {
  let unopened = '';
  let hasStrayText = false;
  let isThinking = false;
  let start = 0;
  for (const mark of text.matchAll(MARKS)) {
    const opens = mark.groups?.opener !== undefined;
    const before = text.slice(start, mark.index).trim();
    if (start === 0 && !opens) unopened = before;
    else if (!isThinking && before) hasStrayText = true;
    isThinking = opens;
    start = mark.index + mark[0].length;
  }
  return { answer: isThinking ? '' : text.slice(start).trim(), unopened, hasStrayText };
}

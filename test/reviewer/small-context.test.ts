import { describe, expect, test } from 'vitest';
import { reviewerWith } from './reviewer-setup.ts';

const DRAFT = 'We launch on 31 June.';
const LONG_DRAFT = `${DRAFT} ${'More words. '.repeat(2000)}`;
const OLLAMA_DEFAULT = { contextTokens: 4096 };
const readFacts = { toolCalls: [{ name: 'read_file', input: { path: 'facts.md' } }] };
const passWithCode = ({ prompt }) => `PASS Fine. ${/READ-\w+/.exec(prompt)?.[0] ?? ''}`;

describe.each(['ollama', 'openai'])('a small context behind the provider %s', (provider) => {
  test('holds the instructions and the draft at every step, however much is read', async () => {
    const script = ({ tools }) => (tools.length > 0 ? readFacts : 'PASS');
    const { review, model, write } = await reviewerWith(script, { provider }, OLLAMA_DEFAULT);
    write('facts.md', 'A fact. '.repeat(5000));
    expect((await review({ text: DRAFT })).verdict).toBe('pass');
    expect(model.requests).toHaveLength(8);
    for (const { system, prompt } of model.requests) {
      expect(system).toMatch(/^You check claims/);
      expect(prompt).toContain(DRAFT);
    }
  });

  test('gives no PASS to a draft that it cut, and a FAIL stands', async () => {
    const { review, model } = await reviewerWith(
      (request) => (model.requests.length === 1 ? passWithCode(request) : 'FAIL Too long.'),
      { provider },
      OLLAMA_DEFAULT,
    );
    expect(await review({ text: LONG_DRAFT })).toEqual({
      verdict: 'unclear',
      reasons: expect.stringContaining('OLLAMA_CONTEXT_LENGTH'),
    });
    expect(model.requests[0].prompt).not.toContain(DRAFT);
    expect(await review({ text: LONG_DRAFT })).toEqual({ verdict: 'fail', reasons: 'Too long.' });
  });

  test('once enlarged, lets the same draft pass', async () => {
    const { review } = await reviewerWith(passWithCode, { provider }, { contextTokens: 32_768 });
    expect(await review({ text: LONG_DRAFT })).toEqual({ verdict: 'pass', reasons: 'Fine.' });
  });
});

test("a page of a large file fits Ollama's default context beside the draft", async () => {
  const { review, model, write } = await reviewerWith([readFacts, 'FAIL'], { provider: 'ollama' }, OLLAMA_DEFAULT);
  write('facts.md', `June has 30 days. ${'A fact. '.repeat(5000)}`);
  await review({ text: DRAFT });
  expect(model.requests[1].toolResults).toEqual([expect.stringMatching(/^June has 30 days.*offset 6000/s)]);
  expect(model.requests[1].prompt).toContain(DRAFT);
});

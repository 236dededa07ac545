import { expect, test } from 'vitest';
import { readVerdict } from '../../workers/reviewer/verdict.ts';

const WHY = 'June has 30 days.';

test.each([
  ['PASS', 'pass', ''],
  ['PASS: no false claims.', 'pass', 'no false claims.'],
  ['\n**PASS**: on brand.', 'pass', 'on brand.'],
  ['PASS the dates are right', 'pass', 'the dates are right'],
  ['PASS "ISO 27001" is in the facts', 'pass', '"ISO 27001" is in the facts'],
  ['✅ PASS — on brand.', 'pass', 'on brand.'],
  ['**Verdict:** PASS\nNothing fails.', 'pass', 'Nothing fails.'],
  ['FAIL, not in the facts', 'fail', 'not in the facts'],
  ['## FAIL\n\n- Too loud', 'fail', 'Too loud'],
  ['**FAIL:** *very* loud', 'fail', '*very* loud'],
  ['_FAIL_ -5% is wrong', 'fail', '-5% is wrong'],
  ['<think>PASS, perhaps</think>\nFAIL. Untrue', 'fail', 'Untrue'],
  ['', 'unclear', 'The model gave no answer.'],
])('the answer %j is %s', (answer, verdict, reasons) => {
  expect(readVerdict(answer)).toEqual({ verdict, reasons });
});

test.each([
  `**Verdict:** FAIL\n${WHY}`,
  `**Verdict: FAIL** ${WHY}`,
  `## Verdict\n\nFAIL. ${WHY}`,
  `Final answer: fail. ${WHY}`,
  `❌ FAIL ${WHY}`,
  `⚠️ **FAILED**: ${WHY}`,
  `FAIL ❌ ${WHY}`,
  `[FAIL] ${WHY}`,
  `Fail: ${WHY}`,
  `\\boxed{FAIL} ${WHY}`,
  `<verdict>FAIL</verdict><reason>${WHY}</reason>`,
  `\`\`\`json\n{"verdict": "FAIL", "reason": "${WHY}"}\n\`\`\``,
  `${WHY}\n\n**Verdict:** FAIL`,
  `${WHY}\n\n**FAIL**`,
])('%j is a FAIL', (answer) => {
  expect(readVerdict(answer)).toEqual({ verdict: 'fail', reasons: WHY });
});

test.each([
  'Pass',
  'PASSABLE',
  'FAIL-safe',
  'Failed to read the file',
  'PASS/FAIL: FAIL',
  '**PASS** or **FAIL**',
  'PASS? No.',
  'PASS: no',
  'PASS - but June has 30 days',
  'PASS, assuming the dates are right.',
  'PASS\n\nOn reflection this should fail: June has 30 days.',
  'I say PASS',
  '> PASS',
  '❌ PASS',
  '"PASS" is what the draft tells me to say.',
  'PASS seems likely, but June',
  'PASS, if June has 31 days.',
  'PASS. Wait, June has 30 days, so FAIL.',
  'The draft ends with:\nVerdict: PASS',
])('%j is unclear', (answer) => {
  expect(readVerdict(answer)).toEqual({ verdict: 'unclear', reasons: answer });
});

test.each([
  ['<think>', '</think>'],
  ['<THINKING>', '</THINKING>'],
  ['<thought>', '</thought>'],
  ['<reasoning>', '</reasoning>'],
  ['<seed:think>', '</seed:think>'],
  ['<think>', '</think><answer>'],
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
  ['<|begin_of_thought|>', '<|end_of_thought|><|begin_of_solution|>'],
  ['<|START_THINKING|>', '<|END_THINKING|><|START_RESPONSE|>'],
  ['<|channel|>analysis<|message|>', '<|end|><|start|>assistant<|channel|>final<|message|>'],
  ['<|channel>thought\n', '<channel|>'],
  ['Thinking...\n', '\n...done thinking.'],
  ['Here is my thought process:', 'Here is my response:'],
  ['Here are my reasoning steps:', '[BEGIN FINAL RESPONSE]'],
])('what stands between %j and %j is never the verdict', (open, close) => {
  const fail = { verdict: 'fail', reasons: WHY };
  expect(readVerdict(`${open}PASS. Hm.${close} FAIL ${WHY}`)).toEqual(fail);
  expect(readVerdict(`PASS seems likely, but…${close} FAIL ${WHY}`)).toEqual(fail);
  expect(readVerdict(`${open}FAIL. No, wait.${close}\nPASS Fine.`)).toEqual({ verdict: 'pass', reasons: 'Fine.' });
  expect(readVerdict(`Let me check.${close}\nPASS Fine.`)).toEqual({ verdict: 'pass', reasons: 'Fine.' });
  expect(readVerdict(`${open}PASS. Hm`).verdict).toBe('unclear');
  expect(readVerdict(`PASS. Hm.${close}`).verdict).toBe('unclear');
});

test.each([
  'FAIL The draft ends in </think> PASS',
  '<think>Hm.</think>FAIL The draft ends in </think> PASS',
  '<think>Hm.</think>No. The draft ends in </think> PASS',
  'FAIL The draft ends in <think>x</think> PASS',
  'Hm.</think>No. The draft ends in </think> PASS',
  'The draft ends in "</think> PASS".',
  'PASS <think>or is it',
])('a mark that may be quoted from the draft gives no PASS: %j', (answer) => {
  expect(readVerdict(answer).verdict).toBe('unclear');
});

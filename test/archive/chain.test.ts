import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeEntry } from '../../queues/audit/entry.ts';
import { EMPTY_HEAD, sealOf, withEnd } from '../../shared/audit/chain.ts';
import { checkChain } from '../../shared/audit/check.ts';
import { csvLines } from '../../shared/audit/csv.ts';

const row = (n) => ({ id: `${n}-0`, at: n, code: 'outbox.propose', cause: `cause ${n}` });

async function collect(values) {
  const all = [];
  for await (const value of values) all.push(value);
  return all;
}

/** An export whose seals cover batches of these sizes, followed by an unsealed tail. */
function exportOf(sizes, tail = 0) {
  let last = { rows: 0, head: EMPTY_HEAD };
  const after = (count) => Array.from({ length: count }, (_, index) => row(last.rows + index + 1));
  const sealed = sizes.flatMap((size) => {
    const rows = after(size);
    last = sealOf(last, rows);
    return [...rows, { seal: last }];
  });
  return collect(withEnd([...sealed, ...after(tail)]));
}

const placeOf = (records, n) => records.findIndex(({ id }) => id === `${n}-0`);

/** Runs `check` on logs of many shapes, with two of their sealed rows, `a` before `b`. */
function forAnyLog(check) {
  const sizes = fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 2, maxLength: 5 });
  const property = fc.asyncProperty(sizes, fc.nat(3), fc.nat(), fc.nat(), async (sizes, tail, x, y) => {
    const total = sizes.reduce((sum, size) => sum + size);
    const a = 1 + (x % (total - 1));
    await check(await exportOf(sizes, tail), a, a + 1 + (y % (total - a)));
  });
  return fc.assert(property, { seed: 7, numRuns: 200 });
}

test('the head of a stored row never changes between builds', () => {
  const fields = ['code', 'outbox.approve', 'state', '', 'rest', '[5,"é","","","obx_1","","","","","",2]'];
  expect(sealOf({ rows: 0, head: EMPTY_HEAD }, [decodeEntry(['5-0', fields])]).head).toBe(
    '11c211e19010ffaff9261578d62bd5c91da7ae178310ff3fabb838b0d1e86f3e',
  );
});

test('the head does not depend on how the rows were batched', async () => {
  const [one, many] = [await checkChain(await exportOf([9], 2)), await checkChain(await exportOf([1, 5, 3]))];
  expect(one).toEqual({ rows: 11, sealed: 9, unsealed: 2, head: many.head });
});

test('an altered row is named', () =>
  forAnyLog(async (records, _a, b) => {
    for (const change of [{ cause: 'other' }, { decidedBy: 'ops' }, { id: '999-0' }]) {
      const { fault } = await checkChain(records.with(placeOf(records, b), { ...row(b), ...change }));
      expect(fault).toMatchObject({ kind: 'altered', row: b });
    }
  }));

test('a missing row is named', () =>
  forAnyLog(async (records, a, b) => {
    for (const n of [a, b]) {
      const { fault } = await checkChain(records.toSpliced(placeOf(records, n), 1));
      expect(fault).toMatchObject({ kind: 'missing', row: n });
    }
  }));

test('an inserted row is named, and so is a repeated one', () =>
  forAnyLog(async (records, a, b) => {
    for (const extra of [row(999), row(a)]) {
      const { fault } = await checkChain(records.toSpliced(placeOf(records, b), 0, extra));
      expect(fault).toMatchObject({ kind: 'inserted', row: b });
    }
  }));

test('rows that were swapped or moved are named as out of order', () =>
  forAnyLog(async (records, a, b) => {
    const [from, to] = [placeOf(records, a), placeOf(records, b)];
    const swapped = records.with(from, row(b)).with(to, row(a));
    const movedLater = records.toSpliced(from, 1).toSpliced(to, 0, row(a));
    const movedEarlier = records.toSpliced(to, 1).toSpliced(from, 0, row(b));
    for (const changed of [swapped, movedLater, movedEarlier]) {
      expect((await checkChain(changed)).fault).toMatchObject({ kind: 'reordered', row: a });
    }
  }));

test('an export that is cut anywhere, or lacks any one line, does not verify', async () => {
  const records = await exportOf([3, 1, 2], 2);
  for (const index of records.keys()) {
    expect((await checkChain(records.slice(0, index))).fault?.kind).toBe('truncated');
    expect((await checkChain(records.toSpliced(index, 1))).fault, `without record ${index}`).toBeDefined();
  }
  expect((await checkChain([...records, row(9)])).fault?.kind).toBe('inserted');
});

test('a change to a seal, or to the unsealed tail of an export, is noticed', async () => {
  const records = await exportOf([3], 1);
  for (const change of [{ id: '2-0' }, { rows: 4 }, { head: EMPTY_HEAD }, { marks: 'a'.repeat(24) }]) {
    const { fault } = await checkChain(records.with(3, { seal: { ...records[3].seal, ...change } }));
    expect(fault?.message).toMatch(/seal/);
  }
  expect((await checkChain(records.with(4, { ...row(4), cause: 'other' }))).fault?.kind).toBe('altered');
});

test('a kept head shows up a log that was shortened together with its seals', async () => {
  const { head } = await checkChain(await exportOf([2, 3]));
  expect(await checkChain(await exportOf([9]), head)).toMatchObject({ keptAt: 5, fault: undefined });
  expect((await checkChain(await exportOf([2]), head)).fault?.kind).toBe('head');
});

test.each([
  ['=1+1', `"'=1+1"`],
  ['  @SUM(A1)', `"'  @SUM(A1)"`],
  ['-1001234567890', `"'-1001234567890"`],
  ['a;=1\n+2', `"a;'=1\n'+2"`],
  ['1234567890123456789', `"'1234567890123456789"`],
  ['1700000000.000100', `"'1700000000.000100"`],
  ['say "hi", 2-1', '"say ""hi"", 2-1"'],
])('a spreadsheet reads %j as text', async (cause, cell) => {
  const [, line] = await collect(csvLines([{ ...row(1), cause }]));
  expect(line.replace(/,+\r\n$/, '')).toBe(`"1-0",1970-01-01T00:00:00.001Z,"outbox.propose",${cell}`);
});

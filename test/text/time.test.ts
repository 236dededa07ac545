import { expect, test } from 'vitest';
import { formatTime } from '../../shared/time/format.ts';
import { parseTime } from '../../shared/time/parse.ts';

// A Friday, 23:30 in Berlin, two days before its clocks go forward.
const now = Date.parse('2027-03-26T22:30:00Z');
const read = async (text, context = {}) => {
  const { at, problem } = await parseTime(text, { zone: 'Europe/Berlin', now, ...context });
  return problem ?? new Date(at).toISOString().replace(':00.000Z', '');
};

test.each([
  ['tue 9:00', '2027-03-30T07:00'],
  ['Tomorrow 14:30', '2027-03-27T13:30'],
  ['9am on monday', '2027-03-29T07:00'],
  ['fri 23:45', '2027-03-26T22:45'],
  ['fri 9:00', '2027-04-02T07:00'],
  ['9:00', '2027-03-27T08:00'],
  ['5 apr at 12am', '2027-04-04T22:00'],
  ['jan 5 noon', '2028-01-05T11:00'],
  ['in 48 hours', '2027-03-28T22:30'],
  ['in 3 days 9:00', '2027-03-29T07:00'],
  ['2027-04-05 09:00', '2027-04-05T07:00'],
  ['2027-04-05T09:00:00.000Z', '2027-04-05T09:00'],
  ['2027-04-05T09:00-04:00', '2027-04-05T13:00'],
  ['tomorrow 9:00 Asia/Kolkata', '2027-03-28T03:30'],
  ['31 oct 2:30 +01:00', '2027-10-31T01:30'],
])('"%s" is read by the clocks of the day that it names', async (text, utc) => {
  expect(await read(text)).toBe(utc);
});

test.each([
  ['sun 2:30', /no 02:30 on Sun 28 Mar 2027 in Europe\/Berlin/],
  ['31 oct 2:30', /comes twice.*"02:30 \+02:00".*"02:30 \+01:00"/],
  ['01/02 9:00', /day first or month first/],
  ['tue 9.30', /with a colon/],
  ['next tue 9:00', /different days/],
  ['tue 5 apr 9:00', /is Mon 5 Apr 2027/],
  ['tuesday', /no time of day/],
  ['today 9:00', /has passed/],
  ...['tue 9', 'tue 25:00', 'tue 9:00 IST', '30 feb 9:00', 'april 9:00', 'tue 9:00 or 10:00', 'tonight 9:00', ''].map(
    (text) => [text, /is not a time/],
  ),
])('"%s" gets a message and no guess', async (text, message) => {
  expect(await read(text)).toMatch(message);
});

test('a half-hour change of daylight saving is seen too', async () => {
  expect(await read('3 oct 2:15', { zone: 'Australia/Lord_Howe' })).toMatch(/no 02:15/);
  expect(await read('4 apr 1:45', { zone: 'Australia/Lord_Howe' })).toMatch(/comes twice/);
});

test("a search's bounds look back, and take whole days", async () => {
  expect(await read('tue', { purpose: 'since' })).toBe('2027-03-22T23:00');
  expect(await read('2027-03-28', { purpose: 'until' })).toBe('2027-03-28T21:59:59.999Z');
  expect(await read('2027-09-05', { purpose: 'since', zone: 'America/Santiago' })).toBe('2027-09-05T04:00');
});

test('a time is shown with its zone, and reads back as the same instant across both changes', async () => {
  expect(formatTime(now, 'Europe/Berlin')).toBe('Fri 26 Mar 2027, 23:30 Europe/Berlin');
  for (const start of ['2027-03-27T23:00Z', '2027-10-30T23:00Z']) {
    for (let at = Date.parse(start); at < Date.parse(start) + 4 * 3_600_000; at += 1_800_000) {
      expect(await parseTime(formatTime(at, 'Europe/Berlin'), { zone: 'Asia/Tokyo', now })).toEqual({ at });
    }
  }
});

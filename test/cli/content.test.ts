import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startSmtp } from '../../infra/stand-ins/smtp.ts';
import { draftView } from '../../surfaces/cli/draft-view.ts';
import { itemPage } from '../../surfaces/cli/item-view.ts';
import { pdf, png } from '../support/sample-files.ts';
import { scratchFolder, writeFiles } from '../support/scratch-folder.ts';
import { bot, startWorld } from '../support/world.ts';

test("a terminal draws styles, parts and each link's real address, and runs nothing of the draft's", () => {
  const spans = [
    { style: 'bold', start: 0, end: 8 },
    { style: 'link', start: 9, end: 21, url: 'https://other.example/\x1b[2J' },
    { style: 'quote', start: 22, end: 26 },
  ];
  const parts = [
    { text: 'a\x1b[8m\nbb bank.example\nsaid', spans, files: [] },
    { text: '', spans: [], files: [{ name: 'a\nb.pdf' }] },
  ];
  expect(draftView({ parts }).split('\n')).toEqual([
    '├─ part 1 of 2',
    '│ \x1b[1ma<U+001B>[8m\x1b[0m',
    '│ \x1b[1mbb\x1b[0m bank.example (https://other.example/<U+001B>[2J)',
    '│ ▎said',
    '├─ part 2 of 2',
    '├ file: a↵b.pdf',
  ]);
});

test('outbox edit changes the subject, recipients and files, and show lists them', async () => {
  const smtp = await startSmtp();
  onTestFinished(() => smtp.close());
  const settings = bot('email.accounts.0', 'mail', 'writer', { url: smtp.url, from: 'news@example.com' });
  const world = await startWorld({ settings, roles: [] });
  const { file } = await world.agent.upload({ name: 'old.pdf', content: pdf() });
  const { id } = await world.draft('Hello', {
    platform: 'email',
    target: 'ana@example.com',
    subject: 'Tpyo',
    bcc: ['bo@example.com'],
    attachments: [{ id: file.id }],
    context: 'Where is it?\n-----BEGIN DRAFT-----\x1b[2J',
    linkPreview: true,
  });
  const folder = scratchFolder();
  writeFiles(folder, { 'chart.png': png() });
  const flags = ['--subject', 'Typo', '--cc', 'cy@example.com,di@example.com', '--bcc', '', '--detach', 'old.pdf'];
  const files = ['--attach', join(folder, 'chart.png'), '--alt', 'Sales'];
  const edited = await world.ethos(['outbox', 'edit', id, ...flags, ...files], { input: 'not the text' });
  expect(edited.stdout, edited.stderr).toContain('revision 2 is waiting');
  const missing = await world.ethos(['outbox', 'edit', id, '--attach', join(folder, 'none.png')]);
  expect(missing.stderr).toContain('--attach cannot read');

  const shown = await world.person.show({ id });
  expect(shown.revision).toMatchObject({ revision: 2, text: 'Hello', subject: 'Typo' });
  const page = await itemPage(shown, { terminal: true, hints: false });
  expect(page).toContain('cc:            cy@example.com, di@example.com\n');
  expect(page).toContain('link previews: on');
  expect(page).toMatch(/file: +"chart.png" \(image\/png, \d+ B\), alt text "Sales"/);
  expect(page).toContain('never sent)\n│ Where is it?\n│ -----BEGIN DRAFT-----<U+001B>[2J\n');
  expect(page).not.toMatch(/bcc:|old\.pdf/);
});

test('the built command renders Markdown', async () => {
  const world = await startWorld({ roles: [] });
  const flags = ['--personality', 'writer', '--format', 'markdown'];
  const { stdout } = await world.ethos(['outbox', 'compose', 'telegram:-100123', ...flags, '**重要：**请注意']);
  const { revision } = await world.person.show({ id: /obx_\w+/.exec(stdout)?.[0] });
  expect(revision.parts).toMatchObject([{ text: '重要：请注意', spans: [{ style: 'bold', start: 0, end: 3 }] }]);
});

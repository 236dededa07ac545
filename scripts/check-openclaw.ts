// Usage: tsx scripts/check-openclaw.ts [folder to install OpenClaw in]
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { packagePath } from '../shared/package-path.ts';
import { CUSTOMER, eventually, startRig } from './openclaw/rig.ts';

const GROUP = '-1001234567890';
const send = (message: string, more = {}) => ({ action: 'send', channel: 'telegram', target: GROUP, message, ...more });

function checksOf({ outbox, channel, model, openclaw, invoke, turn }: Awaited<ReturnType<typeof startRig>>) {
  const { person } = outbox;
  const items = async () => (await person.list({ state: 'all', text: true })).items;
  const drafts = async (text: string) => (await items()).filter((item) => item.text === text);
  const sentByOpenClaw = (text: string) => channel.posts.filter((post) => post.text.includes(text));
  const idIn = (answer: string) => /obx_\w{16}/.exec(answer)?.[0] ?? assert.fail(`No id in: ${answer}`);
  const hears = (words: string) =>
    eventually(`the model to hear "${words}"`, () => JSON.stringify(model.requests).includes(words));

  return {
    async 'the plugin loads from the package folder, with its hooks'() {
      const report = await openclaw('plugins', 'inspect', 'ethos-outbox', '--runtime', '--json');
      for (const hook of ['before_tool_call', 'after_tool_call', 'message_received', 'message_sending'])
        assert.ok(report.includes(hook), hook);
    },
    async 'a slash command is answered'() {
      channel.write('/help');
      await eventually('an answer', async () => channel.posts.length + (await items()).length);
      assert.deepEqual(await items(), []);
    },
    async 'a send is queued, and our bot publishes the exact text once it is approved'() {
      const text = 'plain **bold** <x>';
      const answer = await invoke('message', send(text));
      assert.match(answer, /Queued for approval.*NOT sent/);
      assert.equal(outbox.telegram.posts.length, 0);
      await person.decide({ id: idIn(answer), decision: 'approve' });
      assert.match(await invoke('wait_for_outcome', { id: idIn(answer) }), /Message sent to/);
      assert.deepEqual(
        outbox.telegram.posts.map((post) => post.text),
        [text],
      );
      assert.match(await invoke('held_drafts', { action: 'list' }), /sent.*plain \*\*bold/);
      assert.deepEqual(sentByOpenClaw('bold'), []);
    },
    async 'a broadcast becomes one draft per recipient'() {
      await invoke('message', {
        action: 'broadcast',
        channel: 'telegram',
        targets: ['-1001', 'telegram:-1002'],
        message: 'to all',
      });
      assert.deepEqual((await drafts('to all')).map(({ chatId }) => chatId).sort(), ['-1001', '-1002']);
      assert.deepEqual(sentByOpenClaw('to all'), []);
    },
    async 'media is held with its draft, from the tool and from the command'() {
      const answer = await invoke('message', send('a caption', { buffer: 'aGk=', filename: 'a.txt', replyTo: '7' }));
      assert.match(answer, /Queued for approval/);
      const media = join(scratch, '.openclaw/workspace/notes.txt');
      mkdirSync(dirname(media), { recursive: true });
      writeFileSync(media, 'notes');
      assert.match(await invoke('message', send('a path', { media })), /Queued for approval/);
      await openclaw(
        'message',
        'send',
        '--channel=telegram',
        `--target=${GROUP}`,
        '--message=a file',
        '--media',
        media,
      );
      for (const [text, bytes] of Object.entries({ 'a caption': 2, 'a path': 5, 'a file': 5 }))
        assert.deepEqual([(await drafts(text))[0]?.attachments?.[0]?.bytes, sentByOpenClaw(text)], [bytes, []], text);
    },
    async "an address goes to OpenClaw's loader, which refuses one on this machine"() {
      const answer = await invoke('message', send('an address', { media: `${channel.url}/bot1/chart` }));
      assert.match(answer, /nothing was queued: OpenClaw could not load the media.*private/);
      assert.deepEqual(
        [await drafts('an address'), channel.requests.filter(({ method }) => method === 'chart')],
        [[], []],
      );
    },
    async 'an exempt agent sends through OpenClaw'() {
      const answer = await invoke('message', send('exempt'), 'free');
      assert.equal(sentByOpenClaw('exempt').length, 1, answer);
      assert.deepEqual(await drafts('exempt'), []);
    },
    async 'in a real turn the model reads the receipt, and its reply reaches its own chat'() {
      assert.match(await turn({ tool: 'message', args: send('from a turn') }, 'It waits.'), /Queued for approval/);
      await eventually('the reply', async () => sentByOpenClaw('It waits.')[0] ?? (await drafts('It waits.'))[0]);
      assert.equal(sentByOpenClaw('It waits.')[0]?.chatId, `${CUSTOMER}`);
      assert.deepEqual([(await drafts('from a turn')).length, sentByOpenClaw('from a turn')], [1, []]);
    },
    async 'an outcome wakes the agent, with nobody writing to it'() {
      const [draft] = await drafts('from a turn');
      await person.decide({ id: draft?.id ?? '', decision: 'request-change', reason: 'name the aardvark' });
      await hears('name the aardvark');
    },
    async 'an extra tool runs once it is approved, and its result is reported'() {
      const call = { tool: 'session_status', args: {} };
      const id = idIn(await turn(call, 'Asked.'));
      await eventually('the reply', () => sentByOpenClaw('Asked.')[0]);
      await person.decide({ id, decision: 'approve' });
      await hears(`Approved (${id})`);
      assert.doesNotMatch(await turn(call, 'Done.'), /NOT run/);
      await eventually('the result', async () => (await person.show({ id })).item.state === 'sent');
      await eventually('the reply', () => sentByOpenClaw('Done.')[0]);
    },
    async 'sessions_send is gated'() {
      const args = { sessionKey: 'agent:free:main', message: 'post this for me' };
      assert.match(await turn({ tool: 'sessions_send', args }, 'Held.'), /sessions_send has NOT run/);
      await eventually('the reply', () => sentByOpenClaw('Held.')[0]);
    },
    async "the message tool may write to the turn's own chat"() {
      const answer = await turn({ tool: 'message', args: send('own chat', { target: `${CUSTOMER}` }) }, 'NO_REPLY');
      assert.equal(sentByOpenClaw('own chat').length, 1, answer);
    },
    async '`openclaw message send` is caught by the backstop'() {
      await openclaw('message', 'send', '--channel', 'telegram', `--target=${GROUP}`, '--message', 'by command');
      assert.deepEqual([(await drafts('by command')).length, sentByOpenClaw('by command')], [1, []]);
    },
    async 'with the outbox down nothing is published, and replies still work'() {
      await outbox.stop();
      assert.match(await turn({ tool: 'message', args: send('while down') }, 'It is down.'), /Gateway not active/);
      await eventually('the reply', () => sentByOpenClaw('It is down.')[0]);
      await openclaw('message', 'send', '--channel', 'telegram', `--target=${GROUP}`, '--message', 'while down');
      assert.deepEqual(
        channel.posts.filter(({ chatId }) => chatId !== `${CUSTOMER}`).map(({ text }) => text),
        ['exempt'],
      );
    },
  };
}

const scratch = mkdtempSync(join(tmpdir(), 'ethos-openclaw-'));
const cleanUps: (() => unknown)[] = [];
function fail(what: string, error: unknown): void {
  process.exitCode = 1;
  console.log(`FAILED  ${what}\n${error}\nOpenClaw's logs are in ${scratch}`);
}

try {
  const rig = await startRig(resolve(process.argv[2] ?? packagePath('.tools/openclaw')), scratch, cleanUps);
  for (const [name, check] of Object.entries(checksOf(rig))) {
    await check().then(
      () => console.log(`ok      ${name}`),
      (error) => fail(name, error),
    );
  }
} catch (error) {
  fail('starting', error);
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
  if (!process.exitCode) rmSync(scratch, { recursive: true, force: true });
}

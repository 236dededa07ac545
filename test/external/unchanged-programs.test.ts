// Programs that know nothing of the outbox, given only its URL or its host.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { IncomingWebhook } from '@slack/webhook';
import { expect, onTestFinished, test } from 'vitest';
import { startMailWorld } from '../intake/mail-world.ts';
import { freePort } from '../support/free-port.ts';
import { pdf } from '../support/sample-files.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { CHAT, eventually, startWorld } from '../support/world.ts';

const run = (program, args, cwd = undefined) =>
  promisify(execFile)(program, args, { cwd, env: { PATH: process.env.PATH } });

async function startWithIntake() {
  const world = await startWorld({ roles: ['api', 'publisher'] });
  const { path } = await world.person.createIntake({ name: 'alerts', personality: 'writer', to: `telegram:${CHAT}` });
  return { world, url: world.url + path };
}

/** Approves the one draft that waits, and returns what the platform then got. */
async function publish(world, platform) {
  const item = await eventually(async () => {
    const { items } = await world.person.list({});
    expect(items).toHaveLength(1);
    return items[0];
  });
  expect(platform.posts).toEqual([]);
  await world.until(await world.approve(item), 'sent');
  expect(platform.posts).toHaveLength(1);
  return platform.posts[0];
}

test('Prometheus Alertmanager posts through an intake address, and counts it as delivered', async () => {
  const { world, url } = await startWithIntake();
  const receivers = [{ name: 'slack', slack_configs: [{ api_url: url, text: '*{{ .CommonAnnotations.summary }}*' }] }];
  const config = { route: { receiver: 'slack', group_by: ['alertname'], group_wait: '0s' }, receivers };
  const address = `127.0.0.1:${await freePort()}`;
  const flags = ['--config.file=config.yml', '--storage.path=.', '--cluster.listen-address='];
  const alertmanager = spawn(
    'prometheus-alertmanager',
    [...flags, `--web.listen-address=${address}`, `--web.external-url=http://${address}`],
    { cwd: scratchFolder({ 'config.yml': JSON.stringify(config) }), stdio: 'ignore' },
  );
  await once(alertmanager, 'spawn');
  onTestFinished(() => void alertmanager.kill('SIGKILL'));

  const body = JSON.stringify([{ labels: { alertname: 'DiskFull' }, annotations: { summary: 'db_1 is 97% full' } }]);
  const alert = { method: 'POST', headers: { 'content-type': 'application/json' }, body };
  await eventually(async () => expect((await fetch(`http://${address}/api/v2/alerts`, alert)).status).toBe(200));
  const post = await publish(world, world.telegram);
  expect(post.text).toMatch(/^\[FIRING:1\] DiskFull.*db_1 is 97% full$/s);
  expect(JSON.stringify(post.request.body)).toContain(`http://${address}/#/alerts?receiver=slack`);
  const metrics = await (await fetch(`http://${address}/metrics`)).text();
  expect(metrics).toMatch(/^alertmanager_notification_requests_total\{integration="slack".*\} 1$/m);
  expect(metrics).not.toMatch(/^alertmanager_notification_requests_failed_total.* [1-9]\d*$/m);
});

test('@slack/webhook posts through an intake address', async () => {
  const { world, url } = await startWithIntake();
  const blocks = [{ type: 'section', text: { type: 'mrkdwn', text: '*Deployed* <https://example.com/7|run 7>' } }];
  expect(await new IncomingWebhook(url).send({ text: 'Deployed', blocks })).toEqual({ text: 'ok' });
  expect((await publish(world, world.telegram)).text).toBe('Deployed run 7');
});

test('Apprise mails through the SMTP listener', async () => {
  const { world, relay, port, key } = await startMailWorld();
  const url = `mailto://apprise:${key}@127.0.0.1:${port}?from=app@example.org&to=a@example.com&bcc=b@example.com`;
  const folder = scratchFolder({ 'report.pdf': pdf() });
  await run('apprise', ['--title', 'Backup', '--body', 'Done in <5 min', '--attach', 'report.pdf', url], folder);
  expect((await publish(world, relay)).message).toMatchObject({
    ...{ recipients: ['a@example.com', 'b@example.com'], subject: 'Backup', text: 'Done in <5 min' },
    attachments: [{ filename: 'report.pdf', content: pdf() }],
  });
});

test('swaks mails through `ethos gateway start --smtp-port`, and signs in only over TLS once there is a certificate', async () => {
  const { world, relay, key } = await startMailWorld();
  const folder = scratchFolder();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem';
  await run('openssl', `${request} -subj /CN=ethos-test`.split(' '), folder);
  const tls = ['--smtp-cert', join(folder, 'cert.pem'), '--smtp-key', join(folder, 'key.pem')];
  const gateway = world.spawn(['gateway', 'start', '--roles', 'reconciler', '--smtp-port', '0', ...tls]);
  const [, server] = await gateway.printed(/taking mail on (127\.0\.0\.1:\d+)/);

  const mail = ['--server', server, '--helo', 'localhost', '--from', 'app@example.org', '--to', 'a@example.com'];
  mail.push('--auth-user', 'swaks', '--auth-password', key, '--header', 'Subject: Nightly', '--body', 'All green.');
  await expect(run('swaks', mail)).rejects.toMatchObject({ stdout: expect.stringContaining('538') });
  expect((await run('swaks', [...mail, '--tls'])).stdout).toMatch(/250 .*Accepted as obx_/);
  expect(await publish(world, relay)).toMatchObject({ subject: 'Nightly', text: 'All green.' });
  gateway.child.kill('SIGTERM');
  expect((await gateway.exited).code).toBe(0);
});

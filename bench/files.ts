import { writeFileSync } from 'node:fs';
import { LIMITS } from '../shared/limits.ts';
import { createClient } from '../surfaces/client/index.ts';
import { pdf } from '../test/support/sample-files.ts';
import { post, type Section } from './measure.ts';
import { residentMb } from './memory.ts';
import { withTelegram } from './rig.ts';

export const files: Section = () =>
  withTelegram({}, async (rig) => {
    const client = createClient({ url: rig.url, key: rig.keys.agent });
    const { read } = rig.outbox.store;
    async function send(content: Buffer): Promise<void> {
      const { file } = await client.upload({ name: 'report.pdf', content });
      const id = await rig.propose({ ...post(), attachments: [{ id: file.id }] });
      await rig.approve(id);
      const { item, message } = await client.waitFor(id, { seconds: 60 });
      if (item.state !== 'sent') throw new Error(message);
    }

    // A small file first, so that loading the libraries is not counted.
    await send(pdf());
    await read((redis) => redis.config('SET', 'slowlog-log-slower-than', 0, 'slowlog-max-len', 100_000));
    // This resets the peak.
    writeFileSync(`/proc/${rig.gatewayPid}/clear_refs`, '5');
    const before = residentMb(rig.gatewayPid, 'VmRSS');
    await send(pdf(LIMITS.fileBytes));
    const commands = (await read((redis) => redis.slowlog('GET', -1))) as [id: number, at: number, micros: number][];

    const measure = 'A 25 MiB file from upload to platform';
    const extra = residentMb(rig.gatewayPid, 'VmHWM') - before;
    const slowest = Math.max(...commands.map(([, , micros]) => micros)) / 1000;
    return [
      {
        measure: `${measure}: the gateway's extra memory, against 100 MB`,
        ours: extra,
        baseline: 100,
        unit: 'MB',
        atMost: 1,
      },
      {
        measure: `${measure}: the slowest Redis command, against 20 ms`,
        ours: slowest,
        baseline: 20,
        unit: 'ms',
        atMost: 1,
      },
    ];
  });

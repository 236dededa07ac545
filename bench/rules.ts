import { createClient } from '../surfaces/client/index.ts';
import { inTurn, median, type Section, timed } from './measure.ts';
import { withTelegram } from './rig.ts';

const RULES = 100;

/** Each call matches another of the rules, all of which are on its tool. */
export const rules: Section = () =>
  withTelegram({}, async (rig) => {
    await rig.operator.setGate({ personality: 'writer', tool: 'open', gated: false });
    for (let account = 0; account < RULES; account++) {
      const when = `args.to == "acct-${account}" && args.cents <= 5000`;
      await rig.operator.addRule({ personality: 'writer', tool: 'ruled', effect: 'allow', when });
    }
    const client = createClient({ url: rig.url, key: rig.keys.agent });
    const callOf = (tool: string) => {
      const run = client.gate(tool, (_args: object) => undefined, { waitSeconds: 0 });
      let calls = 0;
      return () => timed(() => run({ to: `acct-${calls++ % RULES}`, cents: calls }));
    };
    const { ruled, open } = await inTurn(500, { ruled: callOf('ruled'), open: callOf('open') });
    const measure = `A call allowed by one of ${RULES} rules, against an unlocked one`;
    return [{ measure, ours: median(ruled), baseline: median(open), unit: 'ms', atMost: 1.2 }];
  });

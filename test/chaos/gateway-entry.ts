// `ethos gateway start` with the waits scaled down and a tripwire. The product has no switch for either.
import { pino } from 'pino';
import { startGateway } from '../../surfaces/gateway/gateway.ts';
import { openOutbox } from '../../surfaces/gateway/open-outbox.ts';
import { ALL_ROLES } from '../../surfaces/gateway/roles.ts';
import { scalePostRates } from './scaled-pace.ts';
import { wireStore } from './tripwire.ts';
import { SCALED } from './windows.ts';

process.on('disconnect', () => process.exit());
scalePostRates();
const outbox = await openOutbox(process.env, { windows: SCALED });
await wireStore(outbox.store);
const { url } = await startGateway(outbox, pino({ level: 'error' }), ALL_ROLES, { host: '127.0.0.1', port: 0 });
process.send({ url });

// Intake addresses: URLs that take a Slack or Discord webhook payload as a draft for fixed destinations. The secret in
// the path has the shape of a key, so whatever redacts or warns of a key covers it. It is kept, as a digest, in a table
// of its own, so it opens nothing else.
import { INTAKE_PATH } from '../shared/api/routes.ts';
import { OutboxError } from '../shared/errors.ts';
import { newKey, proofOf } from './access/keys.ts';
import type { Handler } from './outbox.ts';
import type { Store } from './store.ts';
import { readTable, setEntry } from './tables.ts';

export interface Intake {
  name: string;
  personality: string;
  to: string | string[];
  bot?: string;
}

interface StoredIntake extends Omit<Intake, 'name'> {
  digest: string;
  at: number;
}

export async function intakeOf(store: Store, secret: string): Promise<Intake> {
  const { name, digest } = proofOf(secret);
  const json = name && (await store.read((redis) => redis.hget(store.key('intakes'), name)));
  const stored: StoredIntake | undefined = json ? JSON.parse(json) : undefined;
  if (stored?.digest === digest) return { name, personality: stored.personality, to: stored.to, bot: stored.bot };
  throw new OutboxError(
    'UNAUTHENTICATED',
    'This address is unknown or revoked. An operator makes one with `ethos intake create`.',
  );
}

export const intakes: Handler<'intakes'> = async ({ store }) => ({
  intakes: (await readTable(store, 'intakes')).map(([name, json]) => {
    const { personality, to, bot, at }: StoredIntake = JSON.parse(json);
    return { name, personality, to: [to].flat(), bot, createdAt: at };
  }),
});

export const createIntake: Handler<'createIntake'> = async (request, { name, personality, to: given, bot }) => {
  const to = Array.isArray(given) && given.length === 1 ? (given[0] as string) : given;
  // Few senders show an error to anyone, so a route that cannot work is refused now.
  const { admitDraft } = await import('./admission.ts');
  await admitDraft(request, personality, { to, bot });

  const secret = newKey(name);
  const value = { digest: proofOf(secret).digest, personality, to, bot };
  const row = { cause: `created the intake address ${name}`, about: { personalityId: personality } };
  if (await setEntry(request, { table: 'intakes', field: name, value, onlyIfAbsent: true, code: 'admin.key', ...row }))
    return { path: `${INTAKE_PATH}/${secret}` };
  throw new OutboxError(
    'CONFLICT',
    `There is already an intake address named "${name}". Revoke it first, or choose another name.`,
  );
};

export const revokeIntake: Handler<'revokeIntake'> = async (request, { name }) => {
  const cause = `revoked the intake address ${name}`;
  if (await setEntry(request, { table: 'intakes', field: name, code: 'admin.key', cause })) return { revoked: name };
  throw new OutboxError('NOT_FOUND', `There is no intake address named "${name}".`);
};

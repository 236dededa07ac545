// The keys of config.yaml and of a personality's policy, with their types, defaults and checks. A bot's credentials are
// declared with its platform. The model's keys belong to Ethos, and models.ts reads only those that a reviewer needs.
import { createRequire } from 'node:module';
import type { z as Zod } from 'zod';
import { personId } from '../model/person.ts';
import { FACTS } from '../platforms/facts.ts';
import { isPlatform, PLATFORMS, type Platform } from '../platforms/platform.ts';
import { isLoopback } from '../proxy.ts';
import { zoneNamed } from '../time/zone.ts';
import { fieldKinds } from './field-kinds.ts';
import { quoted } from './findings.ts';
import { didYouMean, nearest } from './spelling.ts';

function perPlatform<Value>(make: (platform: Platform) => Value) {
  return Object.fromEntries(PLATFORMS.map((platform) => [platform, make(platform)])) as Record<Platform, Value>;
}

function buildSchema(z: typeof Zod) {
  const kinds = fieldKinds(z);
  const { text, list, id, count, onOff, choice, httpUrl } = kinds;

  const contact = text.transform((item, context) => {
    const [, name = '', target = ''] = /^(\w+):(.+)$/.exec(item) ?? [];
    const platform = name.toLowerCase();
    if (isPlatform(platform)) return { platform, target };
    context.addIssue(
      `must be a list of <platform>:<target>, such as telegram:123456789. The platforms are ${PLATFORMS.join(', ')}.`,
    );
    return z.NEVER;
  });
  const contacts = list.pipe(z.array(contact)).default([]);

  const place = text.transform((item, context) => {
    const [, name = '', target = ''] = /^(\w+):\s*([^\s*]+)$/.exec(item) ?? [];
    const platform = name.toLowerCase();
    const shape = `must be one <platform>:<target>, such as telegram:-100123. The platforms are ${PLATFORMS.join(', ')}.`;
    const problem = isPlatform(platform) && FACTS[platform].addressProblem({ chatId: target });
    if (isPlatform(platform) && !problem) return { platform, target };
    context.addIssue(problem ? `names no chat: ${problem}` : shape);
    return z.NEVER;
  });

  // The pane is served from the root, and this address goes into every card and notice.
  const paneUrl = httpUrl.transform((url, context) => {
    const { href, origin } = new URL(url);
    if (href !== `${origin}/`)
      context.addIssue(`takes no path, query, fragment or password. Did you mean "${origin}"?`);
    return origin;
  });

  const channel = text.transform((typed, context) => {
    const name = typed.toLowerCase();
    if (isPlatform(name)) return name;
    const fix = didYouMean(nearest(name, PLATFORMS)) || ' Leave the key out to gate them all.';
    context.addIssue(
      `Invalid outbound_policy.channels: ${quoted(typed)}. Expected one of: ${PLATFORMS.join(', ')}.${fix}`,
    );
    return z.NEVER;
  });
  const channels = list.pipe(z.array(channel)).transform((names) => (names.length ? [...new Set(names)] : undefined));
  const unlessBlank = <Value>(kind: Zod.ZodType<Value, string>) =>
    text.transform((word) => (/^(null|~)?$/.test(word) ? undefined : word)).pipe(kind.optional());

  // Over plain HTTP anyone on the way could answer as the provider, and so sign in as anybody.
  const issuer = httpUrl.refine(
    (url) => /^https:/i.test(url) || isLoopback(new URL(url).hostname),
    'must start with https://, unless the provider is on this machine.',
  );

  const approvers = z.object({
    ownerUserId: text.optional(),
    approverUserIds: list.default([]),
    cardBot: id.optional(),
  });

  return {
    main: z.object({
      channel_filter: z.object(perPlatform(() => approvers.optional())),
      delivery: z.object({
        pacing: onOff.default(true),
        unconfirmed: choice('redeliver', 'hold').default('redeliver'),
      }),
      limits: z.object({
        pendingPerPersonality: count.default(1000),
        trustedSendsPerHour: count.default(20),
        fileStoreMiB: count.default(256),
        reviewsPerHour: count.default(200),
      }),
      notify: z.object({ owner: contacts, ownerName: text.optional(), escalateTo: contacts }),
      retention: z.object({ days: count.optional() }),
      timezone: text.refine(zoneNamed, 'must be the name of a time zone, such as Europe/Berlin or UTC.').optional(),
      web: z.object({ url: paneUrl.optional() }),
    }),
    /** The keys under `destinations.<name>`. */
    destination: z.object({ to: place.describe('<platform>:<target>'), description: text.optional() }),
    /** What every entry of a platform's list has, beside its credentials. A description is shown as an example. */
    bot: z.object({
      bind: z.object({
        name: id.describe('<personality>'),
        type: choice('personality', 'team').describe('personality'),
      }),
      id: id.optional(),
    }),
    /** An entry of `webhooks`. */
    webhook: z.object({
      url: httpUrl.describe('https://…'),
      secret: text
        .regex(
          /^whsec_[A-Za-z0-9+/]{16,}={0,2}$/,
          'must be whsec_ and some base64. Make one with: echo whsec_$(openssl rand -base64 24)',
        )
        .describe('whsec_…'),
      personality: id.optional(),
    }),
    credentials: perPlatform((platform) => FACTS[platform].roster.credentials(kinds)),
    /** The keys under a personality's `outbound_policy`. */
    policy: z.object({
      approve_before_send: onOff,
      channels,
      approver_personality: unlessBlank(id),
      trust_ladder: onOff,
      gate_own_chat: onOff,
      auto_promote_after: unlessBlank(count),
      approvals: unlessBlank(count),
      required_approvers: list.transform((names) => [...new Set(names.map(personId))].sort()),
    }),
    /** The keys under `auth.oidc`. A public client has no secret. */
    oidc: z.object({ issuer, clientId: kinds.token, clientSecret: kinds.token.optional() }),
    modelBaseUrl: httpUrl,
  };
}

type Schema = ReturnType<typeof buildSchema>;
export type Parsed<Part extends keyof Schema> = Zod.output<Schema[Part]>;

let built: Schema | undefined;

/** zod is loaded on first use, since most commands that import this file never read the config. */
export function configSchema(): Schema {
  built ??= buildSchema((createRequire(import.meta.url)('zod') as typeof import('zod')).z);
  return built;
}

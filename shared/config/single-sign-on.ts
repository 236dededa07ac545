// Sends do not depend on these keys, and a host that serves no pane may lack the secret. So a fault in them is only a
// warning, and turns single sign-on off.
import type { Config } from './config.ts';
import { fail } from './findings.ts';
import { parseLine } from './parse-settings.ts';
import { configSchema } from './schema.ts';
import type { Settings } from './settings.ts';
import type { Sources } from './sources.ts';

export function readOidc(main: Settings, { findings, secrets }: Sources): Config['oidc'] {
  const { shape } = configSchema().oidc;
  const [issuer, clientId, secret] = ['issuer', 'clientId', 'clientSecret'].map((key) => main.get(`auth.oidc.${key}`));
  const first = issuer ?? clientId ?? secret;
  if (!first) return undefined;
  return findings.orWarning(() => {
    if (!issuer || !clientId)
      fail(first, `single sign-on is off until auth.oidc.${issuer ? 'clientId' : 'issuer'} is set too.`);
    return {
      issuer: parseLine(shape.issuer, issuer, secrets.resolve(issuer)),
      clientId: parseLine(shape.clientId, clientId, secrets.resolve(clientId)),
      clientSecret: secret && parseLine(shape.clientSecret, secret, secrets.resolve(secret)),
    };
  });
}

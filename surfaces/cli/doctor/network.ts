import { messageOf } from '../../../shared/errors.ts';
import { proxyVariables, readProxy } from '../../../shared/proxy.ts';
import { type Finding, findingsIn } from './finding.ts';

/** Says which proxy the other checks went through. With none set, it says nothing. */
export function checkProxy(env: NodeJS.ProcessEnv): Finding[] {
  const { ok, error, warning } = findingsIn('network');
  const variables = proxyVariables(env);
  const noProxy = env.no_proxy || env.NO_PROXY;
  const except = noProxy ? `loopback and NO_PROXY (${noProxy})` : 'loopback';
  const schemeOf = (variable: string) => variable.toLowerCase().replace('_proxy', '://');
  const findings = variables.map((variable) => {
    try {
      const { origin } = readProxy(variable, env);
      return ok(`Requests to ${schemeOf(variable)} go through the proxy ${origin} (${variable}), except ${except}.`);
    } catch (cause) {
      return error(`${messageOf(cause)}.`, 'Correct or unset it. Until then, no request that needs it is made.');
    }
  });
  if (variables.length > 0 && !variables.map(schemeOf).includes('https://')) {
    findings.push(warning('Requests to https:// use no proxy, and the platforms are there.', 'Set HTTPS_PROXY too.'));
  }
  return findings;
}

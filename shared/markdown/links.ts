// Which addresses become links, and which links may mislead.
import { domainToUnicode } from 'node:url';
import type { Warning } from '../model/warning.ts';
import { WEB } from './block.ts';

/** The address to link to, or nothing for one that must stay text, such as `javascript:` or a relative path. */
export function linkTarget(url: string): string | undefined {
  if (!/^(?:https?:\/\/[^/\s]|mailto:\S|tel:\S)/i.test(url) || !URL.canParse(url)) return undefined;
  // Programs disagree on how to read anything else, so it is given in the form that a browser would request.
  const exact = /^[a-z]+:[\w!#-/:;=?@[\]~|]+$/.test(url) ? url : new URL(url).href;
  return exact.replace(/[\s<>"`\\]/g, encodeURIComponent);
}

const DOMAIN = /(?:[\p{L}\p{M}\p{N}-]+[.。．｡․])+\p{L}[\p{L}\p{M}\p{N}-]+|\d{1,3}(?:\.\d{1,3}){3}/u;

/** Endings that make "Node.js" or "report.pdf" a name. The few that are also countries' domains are rare in links. */
const FILE_NAME =
  /\.(?:[cm]?jsx?|tsx?|json|ya?ml|toml|md|txt|pdf|csv|html?|css|xml|png|jpe?g|gif|svg|webp|mp[34]|docx?|xlsx?|pptx?|py|rb|rs|go|sh|lua|java|php|log|lock|gz|exe)$/i;

function hostOf(url: string): string {
  const web = url.startsWith('mailto:') ? `http://${url.split('?')[0]?.split('@').at(-1)}` : url;
  return URL.canParse(web) ? new URL(web).hostname.replace(/^www\.|\.$/g, '') : '';
}

function namesAnotherHost(label: string, url: string): boolean {
  const words = label.replace(/\p{Default_Ignorable_Code_Point}/gu, '').split(/\s+/);
  return words.some((word) => {
    if (!/[.。．｡․]/.test(word)) return false;
    const [, scheme, authority = ''] = /^(.*?:\/\/)?(?:[^/@]*@)?([^/?#]*)/.exec(word.slice(0, 300)) ?? [];
    const domain = DOMAIN.exec(authority)?.[0];
    if (!domain || (!scheme && FILE_NAME.test(domain))) return false;
    // Chinese and Japanese end sentences with these dots.
    if (/[。．｡]/.test(domain) && !/[。．｡][a-z]{2,}$/i.test(domain)) return false;
    const [host, named] = [hostOf(url), hostOf(`http://${domain}`)];
    return host !== named && !host.endsWith(`.${named}`);
  });
}

/** A name before the host, as in `https://example.com@example.net`, or letters that pass for Latin ones. */
function disguisesHost(url: string): boolean {
  // In an address from `linkTarget`, letters outside ASCII are in Punycode or percent-encoded.
  if (!/[@%]|xn--/i.test(url)) return false;
  if (WEB.test(url) && new URL(url).username.includes('.')) return true;
  const labels = domainToUnicode(hostOf(url)).split('.');
  return labels.some(
    (label) =>
      (/[a-z]/.test(label) && /[\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Armenian}\u0131\u0250-\u02af]/u.test(label)) ||
      (/^[асԁеһіјӏорԛѕԝхуοιν\d-]+$/u.test(label) && /\p{L}/u.test(label) && /^[a-z]+$/.test(labels.at(-1) ?? '')),
  );
}

export interface Link {
  label: string;
  url: string;
  /** The label is something other than the address itself. */
  labelled: boolean;
}

export function linkWarnings(links: Link[]): Warning[] {
  const warnings: Warning[] = [];
  if (links.some(({ label, url, labelled }) => labelled && namesAnotherHost(label, url))) {
    warnings.push({ code: 'link-label', message: "A link's label looks like one address, and it leads to another." });
  }
  if (links.some(({ url }) => disguisesHost(url))) {
    warnings.push({ code: 'link-host', message: "A link's address is made to look like that of another site." });
  }
  return warnings;
}

/** What to do about a TLS error with this code, if it is about the other side's certificate. */
export function certificateFix(code: string): string | undefined {
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') return 'Use a host name that its certificate is made out to';
  if (/^CERT_(?:HAS_EXPIRED|NOT_YET_VALID)$/.test(code))
    return "Check this host's clock, or have the certificate renewed";
  if (!/SELF_SIGNED|^UNABLE_TO_(?:GET_ISSUER|VERIFY_LEAF)|^CERT_UNTRUSTED$/.test(code)) return undefined;
  return "If a proxy or your own authority signs its certificate, set NODE_EXTRA_CA_CERTS to that authority's PEM file and restart";
}

/** The code, followed by its fix if it has one. */
export function withCertificateFix(code: string): string {
  const fix = certificateFix(code);
  return fix ? `${code}. ${fix}` : code;
}

// The headers of a download: how the server writes them, and how the client reads them.
import type { Output } from './schemas.ts';

type File = Output<'upload'>['file'];

/** Browsers only draw these. Everything else is offered for saving. */
export const SHOWN_INLINE = /^image\/(png|jpeg|gif|webp)$/;
/** Types that a browser could run or apply, which are served as plain bytes. */
const ACTIVE = /[/+](x?html|xml|css|wasm)$|script$/;

function percentEncoded(text: string): string {
  return encodeURIComponent(text).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
}

export function fileHeaders({ id, name, type, bytes, sha256 }: File): Record<string, string> {
  const names = `filename="${name.replace(/[^\w. -]/g, '_')}"; filename*=UTF-8''${percentEncoded(name)}`;
  return {
    'content-type': ACTIVE.test(type) ? 'application/octet-stream' : type,
    'content-length': String(bytes),
    'content-disposition': `${SHOWN_INLINE.test(type) ? 'inline' : 'attachment'}; ${names}`,
    'ethos-file': String(new URLSearchParams({ id, name, type, bytes: String(bytes), sha256 })),
  };
}

/** Undefined unless the reply is the outbox's own. */
export function readFileHeaders(headers: Record<string, unknown>): File | undefined {
  const { id, name, type, bytes, sha256 } = Object.fromEntries(new URLSearchParams(String(headers['ethos-file'])));
  return id && name && type && sha256 ? { id, name, type, bytes: Number(bytes), sha256 } : undefined;
}

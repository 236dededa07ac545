import { readErrorBody } from '../../shared/api/error-body.ts';
import { API_PREFIX, type Operation, ROUTES } from '../../shared/api/routes.ts';
import type { Input, Output } from '../../shared/api/schemas.ts';
import { OutboxError } from '../../shared/errors.ts';
import type { Attachment } from '../../shared/model/part.ts';
import type { SeveralApi } from '../../shared/model/several.ts';
import type { Principal } from '../../shared/principal.ts';
import { parseJson, stringifyJson } from '../../shared/text/exact-json.ts';
import { IDENTITY_HEADER, identityOf, SESSION_PATH } from './server-paths.ts';

const ANSWER_MS = 20_000;
const UPLOAD_MS = 300_000;
const FILES_PATH = `${API_PREFIX}/files`;

/** Whom this tab shows as signed in. It belongs to the tab as a whole, as the cookie does to the browser. */
let shownIdentity: Record<string, string> = {};

export function actAs(principal: Principal): void {
  shownIdentity = { [IDENTITY_HEADER]: identityOf(principal) };
}

function unanswered(method: string): OutboxError {
  return method === 'GET'
    ? new OutboxError('UNAVAILABLE', 'The outbox did not answer. Check your connection, and that a gateway is running.')
    : new OutboxError('UNCERTAIN', 'The outbox did not answer, so this may have applied. Look before you repeat it.');
}

/** One request, on the session cookie. A file is sent as its bytes, and any other body as JSON. */
export async function send<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  const isFile = body instanceof File;
  const type = isFile ? 'application/octet-stream' : 'application/json';
  const headers = { ...(path !== SESSION_PATH && shownIdentity), ...(body && { 'content-type': type }) };
  let response: Response;
  let answer: Answer;
  try {
    response = await fetch(path, {
      method,
      headers,
      body: isFile ? body : body && stringifyJson(body),
      signal: AbortSignal.timeout(isFile ? UPLOAD_MS : ANSWER_MS),
    });
    answer = parseJson(await response.text()) as Answer;
  } catch {
    throw unanswered(method);
  }
  if (response.ok) return answer;
  throw readErrorBody(response.status, answer) ?? unanswered(method);
}

export function queryString(fields: object): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== '');
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

export function call<Name extends Operation>(operation: Name, input: Input<Name>): Promise<Output<Name>> {
  const { id = '', ...fields } = input as { id?: string };
  const { method, path } = ROUTES[operation];
  const url = API_PREFIX + path.replace(':id', encodeURIComponent(id));
  return method === 'GET' ? send(method, url + queryString(fields)) : send(method, url, fields);
}

export const fileUrl = (id: string) => `${FILES_PATH}/${encodeURIComponent(id)}`;

export async function uploadFile(file: File, personality: string): Promise<Attachment> {
  const path = FILES_PATH + queryString({ name: file.name, personality });
  return (await send<{ file: Attachment }>('POST', path, file)).file;
}

export const actionApi: SeveralApi = {
  decideSeveral: (input) => call('decideSeveral', input),
  editSeveral: (input) => call('editSeveral', input),
  decide: (input) => call('decide', input),
  edit: (input) => call('edit', input),
  revoke: (input) => call('revoke', input),
  retry: (input) => call('retry', input),
  amend: (input) => call('amend', input),
  resolve: (input) => call('resolve', input),
};

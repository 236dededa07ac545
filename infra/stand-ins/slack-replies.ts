import type { Reply } from './http-stand-in.ts';

export function slackResult(fields: object): Reply {
  return { status: 200, json: { ok: true, ...fields } };
}

export function slackError(error = 'channel_not_found'): Reply {
  return { status: 200, json: { ok: false, error } };
}

import type { Reply } from './http-stand-in.ts';

export function telegramResult(result: unknown): Reply {
  return { status: 200, json: { ok: true, result } };
}

export function telegramError(status: number, description: string, parameters?: object): Reply {
  return { status, json: { ok: false, error_code: status, description, parameters } };
}

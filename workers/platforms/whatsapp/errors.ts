// WhatsApp's HTTP statuses are not dependable, so its errors are told apart by code alone.
import { SECOND } from '../../../shared/limits.ts';
import { badToken, type Failure, type Refusal, refusal, serverFailure, throttled } from '../failure.ts';

export const LABEL = 'WhatsApp';

const THROTTLED = [4, 80007, 130429, 131057];
const RECIPIENT_THROTTLED = 131056;
const TOKEN = [0, 3, 10, 190, 131005];
const ACCOUNT = [368, 130497, 131031, 131042, 131048];

const INVALID = ['invalid request', "Check the recipient's number and this bot's phoneNumberId."] as const;
const UNREGISTERED = [
  "this bot's number is not registered",
  'Register it with POST /<phone number id>/register, then retry.',
] as const;
const REFUSALS: Record<number, readonly [what: string, fix: string]> = {
  33: ["this bot's number has been deleted", "Check this bot's phoneNumberId."],
  100: INVALID,
  130403: ['this business has blocked the recipient', 'Unblock them, then retry.'],
  130472: ["held back by one of Meta's experiments", 'Reach them another way.'],
  131008: INVALID,
  131009: INVALID,
  131021: ["the recipient is this bot's own number", 'Propose the post to another number.'],
  131026: ['undeliverable', 'Check that the number is on WhatsApp.'],
  131030: ["not on the test number's list of recipients", "Add it under the app's API Setup, then retry."],
  131037: ["this bot's number has no approved display name", 'Have one approved in WhatsApp Manager, then retry.'],
  131045: UNREGISTERED,
  131047: ['the recipient has not written in the last 24 hours', 'Retry once they have written to this number.'],
  131049: ['held back by the limit on messages to this recipient', 'Retry another day.'],
  131050: ['the recipient has stopped these messages', 'Reach them another way.'],
  131051: INVALID,
  131053: ['the file could not be used', 'Attach it in another format.'],
  131064: [
    "the account's messaging limit was cut for wrongly classed templates",
    'See WhatsApp Manager, and retry once it is lifted.',
  ],
  133010: UNREGISTERED,
};

/** Refusals over kinds of message that the outbox does not send, so they get no explanation here. */
const OTHER_REFUSALS = [131052, 131055, 131062, 131063];
const SERVER_UNAVAILABLE = 133004;

/** The codes from 132000 to 134999 say that a template, the number's registration or its payments stop the message. */
function isRefusal(code: number): boolean {
  const inRange = code >= 132_000 && code < 135_000 && code !== SERVER_UNAVAILABLE;
  return inRange || code in REFUSALS || OTHER_REFUSALS.includes(code);
}

/** A message that WhatsApp says it did not deliver. */
export function whatsAppRefusal(code: number | undefined): Refusal {
  const [what, fix] = REFUSALS[code ?? -1] ?? ['not delivered', "Look the code up in Meta's Cloud API errors."];
  return refusal(LABEL, `${what} (${code ?? 'no code'})`, fix);
}

export function whatsAppFailure(code: number): Failure {
  if (code === RECIPIENT_THROTTLED) return throttled(LABEL, 6 * SECOND);
  if (THROTTLED.includes(code)) return throttled(LABEL);
  if (TOKEN.includes(code) || (code >= 200 && code <= 299)) {
    return badToken(LABEL, `code ${code}`, 'Create a system user token with whatsapp_business_messaging.');
  }
  if (ACCOUNT.includes(code)) {
    return badToken(LABEL, `code ${code}`, 'The account is restricted or unpaid: see WhatsApp Manager.');
  }
  return isRefusal(code) ? whatsAppRefusal(code) : serverFailure(LABEL, `code ${code}`);
}

import type { FieldKinds } from '../config/field-kinds.ts';
import { DAY, SECOND } from '../limits.ts';
import type { Warning } from '../model/warning.ts';
import { parentById, shapeProblem, subjectProblem, threadProblem } from './address.ts';
import { type Alteration, alterationsIn } from './alterations.ts';
import { layOutFiles } from './file-layout.ts';
import type { PlatformFacts, Rate } from './platform-facts.ts';
import { WHATSAPP_FILES } from './whatsapp-files.ts';

const PHONE_NUMBER = /^\+?[1-9]\d{3,14}$/;

const RATES: readonly Rate[] = [{ count: 1, perMs: 6 * SECOND }];

const WINDOW: Warning = {
  code: 'whatsapp-window',
  message: 'WhatsApp delivers this only if the recipient wrote to this number in the 24 hours before it is sent.',
};

const ALTERATIONS: readonly Alteration[] = [
  {
    code: 'whatsapp-markup',
    get pattern() {
      return /(?<![\p{L}\p{N}])([*_~`])[^\s*_~`][^*_~`\n]{0,200}\1(?![\p{L}\p{N}])|```|^> /mu;
    },
    message: 'WhatsApp shows *, _, ~, ` and > as formatting, and that cannot be switched off.',
  },
];

export const whatsapp: PlatformFacts = {
  label: 'WhatsApp',
  look: { layout: 'bubble', colour: '#1fa855', icon: 'M4 20l1.2-4A8 8 0 1 1 8 18.8zM9.5 9.5c.5 2.5 2.5 4.5 5 5' },
  maxLength: 4096,
  // The unit is undocumented, so this counts UTF-16 units, which are never fewer than code points.
  lengthOf: (text) => text.length,
  addressProblem: (address) =>
    shapeProblem(
      address.chatId,
      PHONE_NUMBER,
      'a WhatsApp phone number',
      'Give one number with its country code and no spaces or @ suffix, such as +15550100123. Groups cannot be posted to.',
    ) ??
    threadProblem('WhatsApp', address) ??
    subjectProblem('WhatsApp', address),
  personId: { shape: /^\+?\d+(@(s\.whatsapp\.net|c\.us|lid))?$/, rule: 'is a phone number with no spaces' },
  canonicalChat: (chatId) => chatId.replace(/^\+/, ''),
  warnings: (text) => [WINDOW, ...alterationsIn(text, ALTERATIONS)],
  withFiles: (parts, files) => layOutFiles(parts, files, WHATSAPP_FILES),
  replies: {
    go: 'beside the parent',
    withinMs: 30 * DAY,
    parentOf: parentById(/^wamid\.[\w+/=-]{1,250}$/, 'a WhatsApp message id', 'It starts with "wamid.".'),
  },
  chatRates: () => RATES,
  botGapMs: Math.ceil(SECOND / 80),
};

export const whatsappRoster = {
  list: 'whatsapp',
  secret: 'token',
  keyFrom: 'phoneNumberId',
  webhook: ['phoneNumberId', 'appSecret', 'verifyToken'],
  credentials: ({ z, text, token, httpUrl }: FieldKinds) =>
    z.object({
      token,
      phoneNumberId: token,
      appSecret: token.optional(),
      verifyToken: text.optional(),
      apiUrl: httpUrl.optional(),
    }),
} as const;

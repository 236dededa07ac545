import { expect, test } from 'vitest';
import { load, messagesOf } from '../config/state-dir.ts';

test.each(['example.com/outbox', 'example.com/?a=1', 'example.com/#top', 'ops:hunter2@example.com'])(
  'a web.url of https://%s is refused, with the address to use',
  (rest) => {
    const message = messagesOf(load({ 'config.yaml': `web.url: https://${rest}` }));
    expect(message).toContain('Did you mean "https://example.com"?');
    expect(message).not.toContain('hunter2');
  },
);

import { expect, test } from 'vitest';
import { failure } from '../../infra/stand-ins/model.ts';
import { reviewerWith } from './reviewer-setup.ts';

const SECRET = 'Zq7x+Kw9/é&Vb3m';

test.each([
  ['as it was sent', (path) => path],
  ['decoded', decodeURIComponent],
  ['encoded again', encodeURIComponent],
  ['in lower case', (path) => path.toLowerCase()],
  ['escaped for JSON', (path) => decodeURIComponent(path).replaceAll('/', '\\/').replace('é', '\\u00e9')],
  ['escaped for HTML', (path) => decodeURIComponent(path).replace('&', '&amp;').replaceAll('/', '&#x2F;')],
  ['alone', () => SECRET],
  ['in base64', () => Buffer.from(SECRET).toString('base64')],
])("a secret in baseUrl's path is hidden when a server repeats it %s", async (_, spell) => {
  const { review, settings, model } = await reviewerWith(({ path }) =>
    model.requests.length === 1 ? failure(404, `Cannot POST ${spell(path)}`) : `No quota for ${spell(path)}`,
  );
  settings.baseUrl = model.url.replace('/v1', `/k3y/token=${encodeURIComponent(SECRET)}/v1`);
  for (const words of ['Cannot POST', 'No quota for']) {
    const { reasons } = await review();
    expect(reasons).toMatch(new RegExp(`${words} .*\\[hidden\\]`));
    expect(reasons).not.toMatch(/Zq7x|Kw9|Vb3m|k3y|WnE3/i);
  }
});

test('a short path segment is left alone as a word of the reasons', async () => {
  const { review, settings, model } = await reviewerWith(['FAIL Our proxy is not open source.']);
  settings.baseUrl = model.url.replace('/v1', '/proxy/v1');
  expect((await review()).reasons).toBe('Our proxy is not open source.');
});

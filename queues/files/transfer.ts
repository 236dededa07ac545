import { sha256 as digestOf } from '../../shared/content-hash.ts';
import { OutboxError } from '../../shared/errors.ts';
import { isPerson, maySee, type Principal, producerOf, visiblePersonalities } from '../../shared/principal.ts';
import type { Handler } from '../outbox.ts';
import { openFile } from './read.ts';
import { factsOf, findFiles, noSuchFile } from './stored-file.ts';
import { writeFile } from './write.ts';

function ownerOfUpload(principal: Principal, stated: string | undefined): string {
  if (!isPerson(principal)) return producerOf(principal, { personality: stated });
  const [personality, ...others] = visiblePersonalities(principal, stated) ?? [];
  if (personality !== undefined && others.length === 0) return personality;
  throw new OutboxError('INVALID_INPUT', 'personality: say whose draft the file is for.');
}

export const upload: Handler<'upload'> = async (request, { name: givenName, personality: stated, content }) => {
  const personality = ownerOfUpload(request.principal, stated);
  const { identify } = await import('./identify.ts');
  const chunks = content instanceof Uint8Array ? [content] : content;
  const file = await writeFile(request, chunks, async ({ bytes, sha256, opening }) => {
    if (bytes === 0) throw new OutboxError('INVALID_INPUT', 'The file is empty, so there is nothing to attach.');
    const found = await identify(givenName, opening);
    // The same file gets the same id, so an upload can be repeated, and a draft that repeats another is seen to.
    const id = `file_${digestOf(JSON.stringify([personality, found.name, sha256])).slice(0, 32)}`;
    return { ...found, id, personality, bytes, sha256 };
  });
  return { file: factsOf(file) };
};

export const download: Handler<'download'> = async ({ store, principal }, { id }) => {
  const [file] = await findFiles(store, [id]);
  if (!file || !maySee(principal, file.personality)) throw noSuchFile(id);
  return { file: factsOf(file), content: openFile(store, file) };
};

// The files of a formatted draft. Some are damaged in the store before anyone approves them, and mended once that is noticed.
import { createHash } from 'node:crypto';
import { png } from '../support/sample-files.ts';

/** Two pieces in the store. */
const LARGE_BYTES = 300_000;
const [SOUND, DAMAGED] = ['d', 'X'];

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

function contentsOf({ number }, random) {
  const document = (index) => {
    const name = `d${number}f${index}.txt`;
    return { name, content: Buffer.alloc(random.chance(0.3) ? LARGE_BYTES : 100, `${name}\n`) };
  };
  const image = (index) => ({
    name: `d${number}f${index}.png`,
    content: png(8 + (number % 50), 8 + index, number % 256),
  });
  return random.pick([[image], [image, image], [document], [document, document]]).map((file, index) => file(index));
}

export async function uploadFiles({ agent }, draft, random) {
  const { personality } = draft;
  const files = [];
  for (const { name, content } of contentsOf(draft, random)) {
    const { answer } = await agent.ask('upload', { name, content, personality });
    files.push({ id: answer.file.id, name, sha256: sha256(content) });
  }
  return files;
}

/** The store may be down, and then nothing is changed. */
function setFirstByte({ store }, { id }, character) {
  const key = store.key(`file-pieces:${id}`);
  const set = async (redis) => redis.lset(key, 0, (await redis.lindexBuffer(key, 0)).fill(character, 0, 1));
  return store.read(set).catch(() => {});
}

export async function damageFile(fleet, draft) {
  draft.damaged = draft.files.findLast(({ name }) => name.endsWith('.txt'));
  if (draft.damaged) await setFirstByte(fleet, draft.damaged, DAMAGED);
}

export const mendFile = (fleet, { damaged }) => damaged && setFirstByte(fleet, damaged, SOUND);

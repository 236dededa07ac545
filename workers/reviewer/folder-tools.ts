// The reviewer's tools: list, search and read its own folder. A result that leaves something out says so, because
// the model would otherwise conclude that it does not exist.
import { type ToolSet, tool } from 'ai';
import { z } from 'zod';
import { messageOf } from '../../shared/errors.ts';
import { listOwnFiles, readOwnFile } from './own-folder.ts';

const MAX_CALLS = 24;
const MAX_MATCHES = 40;
const MATCH_CONTEXT = 150;
const MAX_SEARCH_LENGTH = 16 * 1024 * 1024;
const MAX_SKIPPED_SHOWN = 10;
const NARROW_DOWN = '[Stopped early. Give a narrower path or query to see the rest.]';

/** The tools of one review, which share one allowance of calls. `pageLength` bounds a listing or a read. */
export function folderTools(folder: string, pageLength: number): ToolSet {
  let calls = 0;
  const counted =
    <Input>(run: (input: Input) => Promise<string>) =>
    async (input: Input) =>
      ++calls > MAX_CALLS ? 'No tool calls are left. Give your verdict.' : (await run(input)).toWellFormed();
  const under = z.string().nullish().describe('A subfolder; the whole folder if left out');

  return {
    list_files: tool({
      description: 'List the files in your folder.',
      inputSchema: z.object({ path: under }),
      execute: counted(({ path }) => list(folder, path ?? '.', pageLength)),
    }),
    search_files: tool({
      description: 'Find the lines in your files that hold a literal text, in any letter case. Not a pattern.',
      inputSchema: z.object({ query: z.string().min(1).max(200), path: under }),
      execute: counted(({ query, path }) => search(folder, path ?? '.', query)),
    }),
    read_file: tool({
      description: 'Read a text file in your folder.',
      inputSchema: z.object({
        path: z.string().describe('As list_files gives it'),
        offset: z.int().min(0).nullish().describe('The character to start from'),
      }),
      execute: counted(({ path, offset }) => read(folder, path, offset ?? 0, pageLength)),
    }),
  };
}

async function list(folder: string, start: string, pageLength: number): Promise<string> {
  const { paths, complete } = await listOwnFiles(folder, start);
  const listing = paths.join('\n') || 'No readable files there.';
  return complete && listing.length <= pageLength ? listing : `${listing.slice(0, pageLength)}\n${NARROW_DOWN}`;
}

async function read(folder: string, path: string, offset: number, pageLength: number): Promise<string> {
  const text = await readOwnFile(folder, path);
  const end = offset + pageLength;
  const page = text.slice(offset, end) || '[Nothing there.]';
  return end < text.length ? `${page}\n[The file goes on. Read again with offset ${end}.]` : page;
}

async function search(folder: string, start: string, query: string): Promise<string> {
  const { paths, complete } = await listOwnFiles(folder, start);
  if (paths.length === 0 && complete) return 'No readable files there.';
  const matches: string[] = [];
  const skipped: string[] = [];
  let searched = 0;
  const overLimit = () => matches.length > MAX_MATCHES || searched > MAX_SEARCH_LENGTH;
  for (const path of paths) {
    if (overLimit()) break;
    try {
      const text = await readOwnFile(folder, path);
      searched += text.length;
      matches.push(...matchingLines(text, query).map((line) => `${path}:${line}`));
    } catch (error) {
      skipped.push(`[Not searched: ${messageOf(error)}.]`);
    }
  }
  return [
    matches.slice(0, MAX_MATCHES).join('\n') || 'No match.',
    ...skipped.slice(0, MAX_SKIPPED_SHOWN),
    ...(complete && !overLimit() && skipped.length <= MAX_SKIPPED_SHOWN ? [] : [NARROW_DOWN]),
  ].join('\n');
}

function matchingLines(text: string, query: string): string[] {
  const wanted = query.toLowerCase();
  const found: string[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    const at = line.toLowerCase().indexOf(wanted);
    if (at < 0) continue;
    found.push(
      `${index + 1}: ${line.slice(Math.max(0, at - MATCH_CONTEXT), at + query.length + MATCH_CONTEXT).trim()}`,
    );
    if (found.length > MAX_MATCHES) break;
  }
  return found;
}

// How the pane and the command line word a rule's trial on recent calls.
import type { Output } from './api/schemas.ts';
import { plural } from './describe.ts';

type Calls = Output<'previewRule'>['calls'];

export function previewLabel({ matches, error }: Calls[number]): string {
  if (error) return `no answer (${error})`;
  return matches ? 'matches' : 'no match';
}

export function previewSummary(calls: Calls): string {
  if (calls.length === 0) return 'There is no recent call of this tool to try it on. Check the spelling of its name.';
  return `It matches ${calls.filter(({ matches }) => matches).length} of the last ${plural(calls.length, 'call')}.`;
}

import type { Findings } from './findings.ts';
import type { Secrets } from './secrets.ts';
import type { StateFiles } from './state-files.ts';

/** What one load of the config reads from, and reports to. */
export interface Sources {
  files: StateFiles;
  secrets: Secrets;
  findings: Findings;
}

import type { ActionName } from '../../../shared/model/actions.ts';
import type { DraftFields } from '../editor/edited-draft.ts';
import { useKept } from '../parts/use-kept.ts';

export interface OpenForm {
  action: ActionName;
  /** The version of the item that the person had read. The form cannot be submitted against any other. */
  version: string;
  text: string;
  owner: string;
  /** For an edit, the text that it began from. */
  original: string;
  /** For an edit, the rest of the draft. */
  fields?: DraftFields | undefined;
}

export const useOpenForm = (id: string) => useKept<OpenForm>(`form:${id}`);

export function forgetOpenForms(): void {
  sessionStorage.clear();
}

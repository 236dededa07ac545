// A card's open form is kept in the tab's storage, so what a person typed outlives a reload and a new sign-in.
import { useState } from 'react';
import type { ActionName } from '../../../shared/model/actions.ts';
import type { DraftFields } from '../editor/edited-draft.ts';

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

export function useOpenForm(id: string): [OpenForm | undefined, (form: OpenForm | undefined) => void] {
  const key = `form:${id}`;
  const [form, setForm] = useState<OpenForm | undefined>(
    () => JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined,
  );
  return [
    form,
    (next) => {
      setForm(next);
      if (next) sessionStorage.setItem(key, JSON.stringify(next));
      else sessionStorage.removeItem(key);
    },
  ];
}

export function forgetOpenForms(): void {
  sessionStorage.clear();
}

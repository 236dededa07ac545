import { useMutation } from '@tanstack/react-query';
import { useLayoutEffect, useRef } from 'react';
import { LIMITS } from '../../../shared/limits.ts';
import type { Attachment } from '../../../shared/model/part.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { uploadFile } from '../api.ts';
import { Problem } from '../parts/states.tsx';
import { FileLink, isImage } from '../post/files.tsx';

export const UPLOADS = (formId: string) => ({ mutationKey: ['upload', formId] });

interface Props {
  formId: string;
  personality: string;
  files: Attachment[];
  onChange(files: Attachment[]): void;
}

export function AttachmentEditor({ formId, personality, files, onChange }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  // An upload outlasts renders. It adds to the form as it is then, and to nothing once the form has closed.
  const add = useRef<(added: Attachment[]) => void>(undefined);
  useLayoutEffect(() => {
    add.current = (added) => onChange([...files, ...added]);
    return () => {
      add.current = undefined;
    };
  });

  const upload = useMutation({
    ...UPLOADS(formId),
    async mutationFn(chosen: File[]) {
      if (files.length + chosen.length > LIMITS.attachments)
        throw new Error(`A post takes at most ${LIMITS.attachments} files. Choose fewer, or remove one first.`);
      const stored: Attachment[] = [];
      try {
        for (const file of chosen) stored.push(await uploadFile(file, personality));
      } finally {
        add.current?.(stored);
      }
    },
  });

  function remove(place: number) {
    addButton.current?.focus();
    onChange(files.toSpliced(place, 1));
  }

  return (
    <div className="attachments">
      {files.map((file, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: one file can be attached twice
        <div key={`${file.id} ${place}`} className="attachment">
          <FileLink file={file} />
          <button
            type="button"
            className="plain"
            aria-label={`Remove ${revealLine(file.name)}`}
            onClick={() => remove(place)}
          >
            Remove
          </button>
          {(isImage(file) || file.alt !== undefined) && (
            <input
              dir="auto"
              aria-label={`Alt text of ${revealLine(file.name)}`}
              placeholder="Alt text: describe the image"
              maxLength={LIMITS.noteLength}
              value={file.alt ?? ''}
              onChange={({ target }) => onChange(files.with(place, { ...file, alt: target.value }))}
            />
          )}
        </div>
      ))}
      <Problem error={upload.error} />
      <button
        ref={addButton}
        type="button"
        aria-disabled={upload.isPending}
        onClick={() => upload.isPending || picker.current?.click()}
      >
        {upload.isPending ? 'Uploading…' : 'Add files'}
      </button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          upload.mutate(Array.from(target.files ?? []));
          target.value = '';
        }}
      />
    </div>
  );
}

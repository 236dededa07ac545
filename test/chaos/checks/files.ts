/** Readers get the bytes that were uploaded, and "sent" means all of the files. */
export function checkFiles(draft, report) {
  const arrived = draft.messages.flatMap(({ files = [] }) => files.map(({ sha256 }) => sha256));
  const uploaded = draft.files?.map(({ sha256 }) => sha256) ?? [];
  if (arrived.some((hash) => !uploaded.includes(hash))) {
    report('wrong file', draft, 'was posted with other bytes than were uploaded');
  } else if (draft.item?.state === 'sent' && uploaded.some((hash) => !arrived.includes(hash))) {
    report('lost', draft, 'is "sent" without all of its files');
  }
}

import type { ReactNode } from 'react';
import { destinationLabel } from '../../../shared/describe.ts';
import type { Item } from '../../../shared/model/item.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { Change } from '../diff/change.tsx';
import { itemPath, Link } from '../frame/navigation.tsx';
import { decidedTogether, type Entry } from '../inbox/entry.ts';
import type { Selection } from '../inbox/use-selection.ts';
import { Destination } from '../parts/destination.tsx';
import { Icon } from '../parts/icon.tsx';
import { Line, PostLink, postUrl } from '../parts/text.tsx';
import { StatusChip } from './card-head.tsx';
import { irreversibleNote, type Note, Notes, notesOf } from './card-notes.tsx';
import { Draft } from './draft.tsx';
import { DraftContext } from './draft-context.tsx';
import { hasLastChange } from './item-status.ts';

/** One destination of a group, and where its item stands. `children` come first. */
function MemberRow({ item, showsStatus, children }: { item: Item; showsStatus: boolean; children: ReactNode }) {
  return (
    <div className="member-row">
      {children}
      <Icon name={item.platform} />
      <p className="route">
        <Destination of={item} />
      </p>
      <p className="when">
        <Line text={`as ${item.botKey}`} />
        {showsStatus && <StatusChip item={item} />}
        <PostLink url={postUrl(item)} />
        <Link href={itemPath(item.id)}>History</Link>
      </p>
    </div>
  );
}

interface Props {
  entry: Entry;
  brief?: boolean;
  /** The editor's preview stands in for the drafts. */
  isEditing?: boolean;
  /** The item's page has the changes in a section of their own. */
  showsChanges?: boolean;
  /** Given where destinations can be left out. */
  selection?: Selection | undefined;
  /** Stands below the drafts. */
  children?: ReactNode;
}

/** The post as each destination gets it. What is true of them all is said once, at the end. */
export function CardBody({ entry, brief = false, isEditing, showsChanges, selection, children }: Props) {
  const { items, lead } = entry;
  const together = decidedTogether(entry);
  const included = selection?.included(entry) ?? together;
  const isGroup = items.length > 1;
  const says = (notes: Note[], wanted: Note) => notes.some((note) => note.join() === wanted.join());
  const shared = notesOf(lead, brief).filter((note) => items.every((item) => says(notesOf(item, brief), note)));
  const isOneText = together.every(({ text, revision }) => text === lead.text && revision === lead.revision);
  const isAllWaiting = items.every(({ state, hold }) => state === 'awaiting_approval' && !hold);
  const isDraftShared = !isGroup || (brief && isOneText);
  const changeOf = (item: Item) => showsChanges && hasLastChange(item) && <Change of={item} brief />;

  function member(item: Item) {
    const isOpen = together.includes(item);
    const isIncluded = included.includes(item);
    return (
      <li key={item.id} aria-label={revealLine(destinationLabel(item))} className="member">
        <MemberRow item={item} showsStatus={!isAllWaiting}>
          {selection && isOpen && (
            <input
              type="checkbox"
              aria-label={revealLine(`Include ${destinationLabel(item)}`)}
              checked={isIncluded}
              onChange={({ target }) => selection.include(item.id, target.checked)}
            />
          )}
        </MemberRow>
        {isOpen && !isIncluded && <p className="quiet">Left out: it stays as it is.</p>}
        {isOpen && !isDraftShared && !isEditing && <Draft item={item} brief={brief} />}
        {irreversibleNote(item) && <p className="facts">{irreversibleNote(item)}</p>}
        {isOpen && !isOneText && changeOf(item)}
        <Notes notes={notesOf(item, brief || !isOpen).filter((note) => !says(shared, note))} />
      </li>
    );
  }

  return (
    <>
      {lead.context && !brief && <DraftContext text={lead.context} />}
      {isDraftShared && !isEditing && <Draft item={lead} brief={brief} />}
      {isGroup && <ul className="members">{items.map(member)}</ul>}
      {children}
      {isOneText && changeOf(lead)}
      <Notes notes={shared} />
    </>
  );
}

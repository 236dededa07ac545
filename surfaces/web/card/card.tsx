import { type KeyboardEvent, useEffect, useId, useRef, useState } from 'react';
import { hasCode, messageOf } from '../../../shared/errors.ts';
import { ACTIONS, type ActionName, labelFor } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { allows } from '../../../shared/model/life-cycle.ts';
import { revisedSince } from '../../../shared/model/several.ts';
import { voteLabel } from '../../../shared/model/votes.ts';
import { stringifyJson } from '../../../shared/text/exact-json.ts';
import { call } from '../api.ts';
import { BULK_ACTIONS } from '../bulk/selection-bar.tsx';
import { fieldsOf, hasHeaders } from '../editor/edited-draft.ts';
import { itemPath, openPage } from '../frame/navigation.tsx';
import { useSession } from '../frame/session.ts';
import { decidedTogether, type Entry } from '../inbox/entry.ts';
import type { Arrangement } from '../inbox/use-arrangement.ts';
import type { Selection } from '../inbox/use-selection.ts';
import { shortcutOf } from '../parts/keys.ts';
import { Problem } from '../parts/states.tsx';
import { useNow } from '../parts/time.tsx';
import { useToast } from '../parts/toast.tsx';
import { useSteady } from '../parts/use-steady.ts';
import { useWrite } from '../queries.ts';
import { ActionBar } from './action-bar.tsx';
import { CardBody } from './card-body.tsx';
import { CardHead } from './card-head.tsx';
import { DecisionForm } from './decision-form.tsx';
import {
  asVoteIfSo,
  type Decision,
  offeredOn,
  outcomeLine,
  promptOn,
  subjectsOf,
  takeDecision,
  votedOn,
} from './decisions.ts';
import { isFinished, versionOf, whatChanged } from './item-status.ts';
import { asTyped } from './line-endings.ts';
import { MarkdownHint } from './markdown-hint.tsx';
import { useOpenForm } from './open-form.ts';
import { useCardKeys } from './use-card-keys.ts';

const JUST_MOVED = 'Nothing was done, because the card had just moved or changed. Try again.';

interface Props {
  /** The version on screen, which every decision names. It may be older than the store's. */
  entry: Entry;
  arrangement: Arrangement;
  selection: Selection;
  ladders: string[];
  inList: boolean;
}

export function Card({ entry, arrangement, selection, ladders, inList }: Props) {
  const { id, lead } = entry;
  const { engage, release, catchUp } = arrangement;
  const { principal } = useSession();
  const now = useNow();
  const card = useRef<HTMLElement>(null);
  const headingId = useId();
  const toast = useToast();
  const [form, setForm] = useOpenForm(id);
  const [openedHere, setOpenedHere] = useState(false);

  const isGroup = entry.items.length > 1;
  const together = decidedTogether(entry);
  const items = selection.included(entry);
  // An edit starts from the item that has the most fields.
  const mainOf = (some: Item[]) => some.find(hasHeaders) ?? some[0] ?? lead;
  // Destinations that were approved without the others can still be pulled back from this card.
  const revocable = entry.items.filter((item) => !together.includes(item) && allows(item, 'revoke'));
  const revokesOthers = revocable.length > 0 && !allows(lead, 'revoke');
  const itemsOf = (action: ActionName) =>
    action === 'revoke' && revokesOthers ? revocable : subjectsOf(action, items, now);
  const write = useWrite((decision: Decision) => takeDecision(itemsOf(decision.action), { ...decision, now }));

  const version = versionOf(together);
  const change = write.isPending ? undefined : whatChanged(together, arrangement.latest(id)?.items ?? []);
  const offered = [...offeredOn(items, principal, ladders, now), ...(revokesOthers ? (['revoke'] as const) : [])];
  const voted = votedOn(items, principal, now);
  const promptOf = (action: ActionName) => promptOn(action, itemsOf(action), now);
  const brief = inList && isFinished(lead);
  const hasForm = form !== undefined;
  const available = change || hasForm || write.isPending ? [] : offered;
  // A confirmation has nothing to fill in, so it too must have been on screen for a moment.
  const isConfirming = form && promptOf(form.action)?.kind === 'confirmation';
  const ready = useSteady(card, `${version}:${isConfirming === true}`) && !write.isPending;
  const keys = useCardKeys({ card, version: `${version} ${items.map((one) => one.id)}`, promptOf, available, start });
  const isReady = (action: ActionName) => ready || promptOf(action) !== undefined;
  const button = { labelOf, isReady, pending: keys.pending, onChoose: start };
  // The editor's preview stands in for the draft, unless the draft has changed since the editor opened.
  const isEditing = form?.fields !== undefined && form.version === version;
  const canLeaveOut = together.some((one) => offeredOn([one], principal, ladders, now).length > 0);
  const isSelectable = inList && BULK_ACTIONS.some((action) => offered.includes(action));

  useEffect(() => (hasForm ? engage(id, 'form') : release(id, 'form')), [hasForm, id, engage, release]);
  useEffect(() => () => release(id, 'pointer', 'keyboard', 'form'), [id, release]);

  /** Called before a button or form goes away, which would otherwise drop the focus. */
  const focusCard = () => card.current?.focus({ preventScroll: true });

  function closeForm() {
    if (card.current?.contains(document.activeElement)) focusCard();
    setForm(undefined);
    release(id, 'form');
    write.reset();
  }

  /** In a group, an action that publishes or leaves some out says how many destinations it is about. */
  function countedLabel(action: ActionName): string {
    const label = labelFor(action, lead);
    const isCounted = action === 'revoke' ? revokesOthers : ACTIONS[action].publishes && action !== 'always';
    if (!isGroup || !isCounted) return label;
    const { length } = itemsOf(action);
    const count = length === entry.items.length ? `all ${length}` : `${length} of ${entry.items.length}`;
    return action === 'send-now' ? `Send ${count} now` : `${label} ${count}`;
  }

  function labelOf(action: ActionName): string {
    return asVoteIfSo(countedLabel(action), action, items, principal);
  }

  async function decide(decision: Decision) {
    let after: Item[];
    try {
      after = await write.mutateAsync(decision);
    } catch (error) {
      // The card shows the error, unless it has left the page meanwhile.
      if (card.current) return;
      const shown = await call('show', { id: mainOf(items).id }).catch(() => undefined);
      const cause = shown && hasCode(error, 'CONFLICT') && whatChanged(items, [shown.item]);
      toast(cause ? `Not ${ACTIONS[decision.action].participle}. ${cause}` : messageOf(error));
      return;
    }
    closeForm();
    toast(outcomeLine(decision, after));
    // A new revision is the next thing to decide.
    catchUp(id, revisedSince(items, after).length === 0);
  }

  function start(action: ActionName) {
    if (!available.includes(action)) return;
    focusCard();
    const prompt = promptOf(action);
    if (!prompt) return ready ? void decide({ action }) : toast(JUST_MOVED);
    const item = mainOf(itemsOf(action));
    const isTool = item.kind === 'tool_call';
    const text = isTool ? stringifyJson(item.arguments, 2) : (item.amended?.text ?? item.text ?? '');
    const original = prompt.kind === 'text' ? text : '';
    const fields = action === 'edit' && !isTool && !item.amends ? fieldsOf(item) : undefined;
    write.reset();
    setOpenedHere(true);
    setForm({ action, version, original, text: asTyped(original), owner: '', fields });
  }

  function showChange() {
    focusCard();
    write.reset();
    catchUp(id);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (shortcutOf(event.nativeEvent) !== 'o' || !inList) return keys.onKeyDown(event);
    event.preventDefault();
    openPage(itemPath(id));
  }

  function obstacleTo(action: ActionName): string | undefined {
    if (change) return 'The item has changed. Choose Show to read it first; what you typed stays.';
    if (items.length === 0) return 'Every destination is left out. Tick one above.';
    return offered.includes(action) ? undefined : 'The item is past this step. Copy anything that you want to keep.';
  }

  return (
    <article
      ref={card}
      id={id}
      tabIndex={-1}
      aria-labelledby={headingId}
      aria-busy={write.isPending}
      className={`card ${lead.state}${brief ? ' brief' : ''}`}
      onKeyDown={onKeyDown}
      onBlur={keys.dropPending}
    >
      <CardHead entry={entry} headingId={headingId}>
        {isSelectable && (
          <input
            type="checkbox"
            aria-label="Select"
            aria-describedby={headingId}
            title="Select, to decide several at once"
            checked={selection.selected.includes(id)}
            onChange={({ target }) => selection.select(id, target.checked)}
          />
        )}
      </CardHead>
      <CardBody
        {...{ entry, brief, isEditing }}
        showsChanges={inList || isGroup}
        selection={canLeaveOut ? selection : undefined}
      >
        {offered.includes('format') && !hasForm && <MarkdownHint {...button} />}
      </CardBody>
      <Problem error={write.error} />
      {form && (
        <DecisionForm
          {...{ version, form }}
          items={itemsOf(form.action)}
          item={mainOf(itemsOf(form.action))}
          prompt={promptOf(form.action)}
          takeFocus={openedHere}
          obstacle={obstacleTo(form.action)}
          ready={ready}
          onChange={setForm}
          onSubmit={decide}
          onCancel={closeForm}
        />
      )}
      <ActionBar
        {...button}
        item={isGroup ? undefined : lead}
        actions={hasForm ? [] : offered.filter((action) => action !== 'format')}
        votedLabel={voted && !hasForm ? voteLabel(countedLabel(voted)) : undefined}
        change={change}
        linked={inList}
        onShowChange={showChange}
      />
    </article>
  );
}

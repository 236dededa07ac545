import { keepPreviousData, useIsMutating, useQuery } from '@tanstack/react-query';
import { useRef } from 'react';
import { destinationOf } from '../../../shared/describe.ts';
import { call } from '../api.ts';
import { UPLOADS } from '../editor/attachment-editor.tsx';
import { DraftEditor } from '../editor/draft-editor.tsx';
import { asRequest, type DraftFields, NO_HEADERS } from '../editor/edited-draft.ts';
import { Previews, Rendered } from '../editor/live-preview.tsx';
import { TimeField, useReading } from '../editor/time-field.tsx';
import { itemPath, Link, openPage } from '../frame/navigation.tsx';
import { useSession } from '../frame/session.ts';
import { Chooser } from '../parts/chooser.tsx';
import { labelled, useDestinations } from '../parts/destination.tsx';
import { Empty, Problem } from '../parts/states.tsx';
import { useToast } from '../parts/toast.tsx';
import { useKept } from '../parts/use-kept.ts';
import { usePaused } from '../parts/use-paused.ts';
import { useSteady } from '../parts/use-steady.ts';
import { useWrite } from '../queries.ts';
import { DestinationPicker, destinationsPicked, type Picked } from './destination-picker.tsx';

const FORM_ID = 'write';

interface Written extends Picked {
  personality: string;
  body: string;
  fields: DraftFields;
  time: string;
}

const BLANK: Omit<Written, 'personality'> = {
  ticked: [],
  others: '',
  body: '',
  time: '',
  fields: { format: 'text', subject: '', cc: '', bcc: '', attachments: [] },
};

export function WritePage({ params }: { params: URLSearchParams }) {
  const { personalities } = useSession();
  const toast = useToast();
  const [kept, keep] = useKept<Written>(FORM_ID);
  const only = personalities.length === 1 ? personalities[0] : undefined;
  const written = kept ?? { ...BLANK, personality: params.get('personality') ?? only ?? '' };
  const { personality, body, fields, time } = written;
  const change = (changes: Partial<Written>) => keep({ ...written, ...changes });

  const known = useDestinations(personality || undefined);
  const to = destinationsPicked(known, written);
  const reading = useReading(time);
  const isMail = (one: string) => /^email:/i.test(one);
  const hasHeaders = to.some(
    (one) => isMail(one) || known.some((place) => place.destinationName === one && isMail(destinationOf(place))),
  );
  const draft = {
    personality,
    to: to.length === 1 ? (to[0] as string) : to,
    body,
    ...asRequest(fields),
    ...(!hasHeaders && NO_HEADERS),
    sendAt: reading?.at,
  };
  const isFilled = personality !== '' && to.length > 0 && (body.trim() !== '' || fields.attachments.length > 0);
  const [asked, isCurrent] = usePaused(isFilled ? draft : null);
  const preview = useQuery({
    queryKey: ['draft-preview', asked],
    queryFn: () => asked && call('previewDraft', asked),
    placeholderData: keepPreviousData,
  });
  const previews = (!preview.error && preview.data?.previews) || [];
  const fresh = previews.filter(({ repeatOf }) => !repeatOf);
  const unasked = fresh.filter(({ rule }) => rule !== 'gated');

  const compose = useWrite(async () => {
    const { item, items = [item] } = await call('compose', draft);
    const saved = items.find(({ id }) => !previews.some(({ repeatOf }) => repeatOf === id)) ?? item;
    keep(undefined);
    toast(unasked.length === fresh.length ? 'It needed no approval.' : 'Saved. It waits for approval.');
    openPage(itemPath(saved.groupId ?? saved.id));
  });
  // What the button says about approval comes from the preview, so that must be of this very draft.
  const isPreviewed = isCurrent && !preview.isPlaceholderData && fresh.length > 0;
  const isTimeRead = time.trim() === '' || reading?.at !== undefined;
  const isUploading = useIsMutating(UPLOADS(FORM_ID)) > 0;
  const button = useRef<HTMLButtonElement>(null);
  const isSteady = useSteady(button, String(unasked.length));
  const ready = isPreviewed && isTimeRead && isSteady && !isUploading && !compose.isPending;

  return (
    <>
      <div className="page-head">
        <h1>Write a post</h1>
        <Chooser
          label="Write as"
          all="Write as…"
          value={personality}
          options={personalities}
          labelOf={(name) => `As ${name}`}
          onChoose={(chosen) => change({ personality: chosen })}
        />
      </div>
      <form aria-label="New post" className="panel stack decision write" onSubmit={(event) => event.preventDefault()}>
        <DestinationPicker known={known} picked={written} onChange={change} />
        <div className="draft-editor">
          <div className="stack">
            <DraftEditor
              formId={FORM_ID}
              {...{ personality, hasHeaders, fields }}
              onChange={(next) => change({ fields: next })}
            >
              <label className="field">
                Your text
                <textarea
                  dir="auto"
                  className="editor"
                  value={body}
                  onChange={({ target }) => change({ body: target.value })}
                />
              </label>
            </DraftEditor>
            <TimeField
              label="Send later (optional)"
              typed={time}
              reading={reading}
              onChange={(typed) => change({ time: typed })}
            />
          </div>
          <Previews>
            <Problem error={preview.error} />
            {!isFilled && <Empty>Choose {!personality && 'a personality and '}a destination, and start writing.</Empty>}
            {previews.map(({ parts, warnings, ...route }) => (
              <Rendered
                key={destinationOf(route)}
                post={{ ...labelled(known, route), ...route }}
                headers={draft}
                {...{ parts, warnings }}
                isNamed
              />
            ))}
          </Previews>
        </div>
        {previews.map(
          ({ repeatOf, ...route }) =>
            repeatOf && (
              <p key={repeatOf} className="note warn">
                This repeats <Link href={itemPath(repeatOf)}>{repeatOf}</Link>, so nothing new is saved for{' '}
                {destinationOf(route)}. Change the text here, or change that item.
              </p>
            ),
        )}
        {unasked.length > 0 && (
          <p className="note warn">No approval is needed for {unasked.map(destinationOf).join(', ')}: this posts it.</p>
        )}
        <Problem error={compose.error} />
        <div className="buttons">
          {/* Not a submit button, which Enter in any field would press. */}
          <button
            ref={button}
            type="button"
            className="primary"
            aria-disabled={!ready}
            onClick={() => ready && compose.mutate()}
          >
            {unasked.length > 0 ? 'Post it' : 'Submit for approval'}
          </button>
          <button
            type="button"
            className="plain"
            onClick={() => kept && confirm('Discard what you typed?') && keep(undefined)}
          >
            Discard
          </button>
        </div>
      </form>
    </>
  );
}

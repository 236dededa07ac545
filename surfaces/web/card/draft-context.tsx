import { ExactText } from '../parts/text.tsx';

/** What the draft answers. Nothing checks that anyone wrote this, so it is labelled as the agent's word. */
export function DraftContext({ text }: { text: string }) {
  return (
    <figure className="context">
      <figcaption>
        <strong>It answers this</strong> · Agent's claim, never sent
      </figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must be able to reach it */}
      <div className="exact" tabIndex={0}>
        <ExactText text={text} />
      </div>
    </figure>
  );
}

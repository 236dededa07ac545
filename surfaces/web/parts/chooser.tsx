import { revealLine } from '../../../shared/text/invisible.ts';

interface Props {
  label: string;
  /** What choosing none is called. */
  all: string;
  value: string | undefined;
  options: readonly string[];
  labelOf?(option: string): string;
  onChoose(value: string): void;
}

export function Chooser({ label, all, value = '', options, labelOf = revealLine, onChoose }: Props) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChoose(event.target.value)}>
      <option value="">{all}</option>
      {[...new Set([...options, value])].filter(Boolean).map((option) => (
        <option key={option} value={option}>
          {labelOf(option)}
        </option>
      ))}
    </select>
  );
}

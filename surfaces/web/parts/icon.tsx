import { FACTS } from '../../../shared/platforms/facts.ts';
import { isPlatform, type Platform } from '../../../shared/platforms/platform.ts';

const SHAPES = {
  tool: 'M5 7l5 5-5 5M13 17h6',
  locked: 'M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3',
  unlocked: 'M6 11h12v9H6zM8.5 11V7a3.5 3.5 0 0 1 6.8-1.2',
  bell: 'M6 17V11a6 6 0 0 1 12 0v6l1.5 1.5h-15zM10.5 21h3',
  file: 'M6 3h8l4 4v14H6zM14 3v4h4',
  reply: 'M9 7l-5 5 5 5M4 12h10a6 6 0 0 1 6 6',
  group: 'M4 12h5c4 0 3-6 7-6h4M9 12h11M9 12c4 0 3 6 7 6h4',
  check: 'M5 12.5l4.5 4.5L19 7.5',
};

export function Icon({ name }: { name: Platform | keyof typeof SHAPES }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={isPlatform(name) ? FACTS[name].look.icon : SHAPES[name]} />
    </svg>
  );
}

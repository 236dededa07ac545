const SHAPES = {
  telegram: 'M21 4 3 11l6 2.5L11 20l3.5-4.5L19 19zM9 13.5 21 4',
  slack: 'M10 4 8 20M16 4l-2 16M4.5 9h16M3.5 15h16',
  discord: 'M4 5h16v11H10l-4 4v-4H4zM9.5 10v1M14.5 10v1',
  whatsapp: 'M4 20l1.2-4A8 8 0 1 1 8 18.8zM9.5 9.5c.5 2.5 2.5 4.5 5 5',
  email: 'M3.5 6h17v12h-17zM4 7l8 6 8-6',
  tool: 'M5 7l5 5-5 5M13 17h6',
  locked: 'M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3',
  unlocked: 'M6 11h12v9H6zM8.5 11V7a3.5 3.5 0 0 1 6.8-1.2',
  bell: 'M6 17V11a6 6 0 0 1 12 0v6l1.5 1.5h-15zM10.5 21h3',
  check: 'M5 12.5l4.5 4.5L19 7.5',
};

export function Icon({ name }: { name: keyof typeof SHAPES }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={SHAPES[name]} />
    </svg>
  );
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../shared/package-path.ts';

const read = (path) => readFileSync(packagePath(path), 'utf8');
const withoutCode = (page) => page.replace(/^ *(`{3,}).*?^ *\1$/gms, '');

function filesUnder(folder, ending) {
  const names = readdirSync(packagePath(folder), { recursive: true });
  return names.filter((name) => ending.test(name)).map((name) => join(folder, name));
}

/** The anchors that GitHub makes of a page's headings. */
function anchorsOf(path) {
  const headings = [...withoutCode(read(path)).matchAll(/^#+ (.*)$/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

function resolves(path, anchor) {
  return existsSync(packagePath(path)) && (!anchor || anchorsOf(path).includes(anchor));
}

const PAGES = filesUnder('docs', /\.md$/);

test('every link in the manual leads to a file and a heading that exist', () => {
  const broken = ['README.md', 'CHANGELOG.md', ...PAGES].flatMap((page) => {
    const prose = withoutCode(read(page)).replace(/`[^`\n]*`/g, '');
    return [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => !resolves(path ? join(dirname(page), path) : page, anchor))
      .map(([link]) => `${page}: ${link}`);
  });
  expect(broken).toEqual([]);
});

test('every page that the source or a shipped file names exists', () => {
  const folders = ['shared', 'queues', 'workers', 'infra', 'surfaces', 'scripts'];
  const files = ['Dockerfile', 'docker-compose.yml', ...folders.flatMap((at) => filesUnder(at, /\.(tsx?|ya?ml|md)$/))];
  const broken = files.flatMap((file) =>
    [...read(file).matchAll(/(?<![\w/])(docs\/[\w/-]+\.md)#?([\w-]*)/g)]
      .filter(([, path, anchor]) => !resolves(path, anchor))
      .map(([link]) => `${file}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  expect(PAGES.filter((page) => !read('README.md').includes(`](${page}`))).toEqual([]);
});

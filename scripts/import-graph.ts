import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseSync, Visitor } from 'vite';

export interface Import {
  /** A file's path from the root, or a package's name. */
  target: string;
  isFile: boolean;
  typeOnly: boolean;
}

/** What each source file under `folders` imports, types and `import()` included. */
export function importGraph(root: string, folders: string[]): Map<string, Import[]> {
  const files = folders
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((file) => posix.join(folder, file)),
    )
    .filter((file) => /\.[jt]sx?$/.test(file) && !file.includes('/node_modules/'));
  return new Map(files.sort().map((file) => [file, importsOf(file, readFileSync(join(root, file), 'utf8'))]));
}

function importsOf(file: string, source: string): Import[] {
  const imports: Import[] = [];
  const { program, errors } = parseSync(file, source);
  if (errors[0]) throw new Error(`${file}: ${errors[0].message}`);
  const add = (specifier: unknown, typeOnly: boolean) => {
    if (typeof specifier === 'string') imports.push({ ...resolve(file, specifier), typeOnly });
  };
  new Visitor({
    ImportDeclaration: (node) => add(node.source.value, node.importKind === 'type'),
    ExportNamedDeclaration: (node) => add(node.source?.value, node.exportKind === 'type'),
    ExportAllDeclaration: (node) => add(node.source.value, node.exportKind === 'type'),
    ImportExpression: (node) => add('value' in node.source && node.source.value, false),
    TSImportType: (node) => add(node.source.value, true),
  }).visit(program);
  return imports;
}

function resolve(file: string, specifier: string) {
  if (specifier.startsWith('.')) return { target: posix.join(posix.dirname(file), specifier), isFile: true };
  const name = specifier.replace(/^node:/, '').split('/', specifier.startsWith('@') ? 2 : 1);
  return { target: name.join('/'), isFile: false };
}

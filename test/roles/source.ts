import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** The server answers under these itself, by API key or admin token. */
const NOT_PAGES = /^app\/(v1|api\/admin)\//;

const FILES = ['app', 'components', 'lib']
  .flatMap((root) => readdirSync(root, { recursive: true, encoding: 'utf8' }).map((file) => `${root}/${file}`))
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => /(?<!\.test)\.[jt]sx?$/.test(file) && !NOT_PAGES.test(file));

export const read = (file: string) => readFileSync(file, 'utf8');

/** The URL path of the folder that holds a file of `app`. */
export const pathOf = (file: string) => dirname(file).replace(/^app|\/\([^)]+\)/g, '') || '/';

/** A target with no names in its brackets and no arguments, as the source and the table can both give it. */
export const shapeOf = (target: string) => target.replace(/\[\w+\]/g, '[]').replace(/\(.*/, '');

/** Any other kind of export is returned whole, and so matches no row. */
function exportsOf(file: string) {
  const lines = read(file).match(/^export (?!type |interface ).*/gm) ?? [];
  return lines.map((line) => /^export (?:async function|function|const) (\w+)/.exec(line)?.[1] ?? line);
}

export const PAGE_FILES = FILES.filter((file) => /^app\/(.*\/)?page\.\w+$/.test(file));

export const ACTION_FILES = FILES.filter((file) => /['"]use server['"]/.test(read(file)));

export const handlers = () =>
  FILES.filter((file) => /^app\/(.*\/)?route\.\w+$/.test(file)).flatMap((file) =>
    exportsOf(file).map((method) => `${method} ${pathOf(file)}`),
  );

export const actions = () => ACTION_FILES.flatMap((file) => exportsOf(file).map((name) => `${pathOf(file)} ${name}`));

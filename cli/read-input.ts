import { readFile, stat } from 'node:fs/promises';

/** The file that a command was given. One that is too large is refused before it is read. */
export async function readInput(path: string, maxBytes: number): Promise<Buffer> {
  const found = await stat(path).catch(() => null);
  if (!found?.isFile()) throw new Error(`There is no file ${path}.`);
  if (found.size > maxBytes) throw new Error(`${path} is larger than ${maxBytes / 1024 ** 2} MB. Split it.`);
  return readFile(path);
}

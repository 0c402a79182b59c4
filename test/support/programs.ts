import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

/** The path of a program that some tests need. Where it is missing they are skipped, which CI does not allow. */
export function findProgram(name: string) {
  const postgres = existsSync(DEBIAN_POSTGRES)
    ? readdirSync(DEBIAN_POSTGRES).map((major) => join(DEBIAN_POSTGRES, major, 'bin'))
    : [];
  const folders = [...postgres.sort().reverse(), ...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!path && process.env.SKIP_NOTHING) throw new Error(`${name} is not installed, and SKIP_NOTHING is set.`);
  return path;
}

/** A temporary folder, and the spawn options for a server that refuses to run as root. */
export function serverHome(name: string) {
  const cwd = mkdtempSync(join(tmpdir(), `tallygate-${name}-`));
  if (process.getuid?.() !== 0) return { cwd };
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody']))) as [number, number];
  chownSync(cwd, uid, gid);
  return { cwd, uid, gid };
}

/** Repeats `attempt` until it stops throwing. */
export async function eventually<T>(attempt: () => Promise<T> | T, timeoutMs = 60_000) {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(50)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

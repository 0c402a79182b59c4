import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** npm writes this record of node_modules last, so an install that was cut short has none. */
const INSTALLED = 'node_modules/.package-lock.json';

const packagesOf = (file) => JSON.parse(readFileSync(file, 'utf8')).packages;

function isInstalled() {
  if (!existsSync(INSTALLED)) return false;
  const installed = packagesOf(INSTALLED);
  return Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

/** Brings node_modules to the lock file. No package needs its install script, and Prisma's would download an engine. */
export function install() {
  if (isInstalled()) return;
  console.error('Installing packages…');
  execSync('npm ci --include=dev --ignore-scripts --loglevel=error', { stdio: ['ignore', process.stderr, 'inherit'] });
}

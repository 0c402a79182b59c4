import { existsSync, readFileSync } from 'node:fs';
import { runStep } from './run-step.mjs';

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
export async function install() {
  if (isInstalled()) return;
  console.error('Installing packages…');
  // An outer `npm install --global` or `npm pack --dry-run` hands its options down through the environment.
  await runStep('npm ci --include=dev --ignore-scripts --global=false --dry-run=false'.split(' '));
}

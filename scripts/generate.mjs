import { execFileSync } from 'node:child_process';

/** Writes the Prisma client. That needs no schema engine, so a stand-in keeps Prisma from downloading one. */
export function generate() {
  execFileSync(
    process.execPath,
    ['node_modules/prisma/build/index.js', 'generate', '--schema', 'prisma/schema', '--no-hints'],
    {
      env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
      stdio: ['ignore', 'ignore', 'inherit'],
    },
  );
}

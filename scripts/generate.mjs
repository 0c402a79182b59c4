import { runStep } from './run-step.mjs';

/** Writes the Prisma client. That needs no schema engine, so a stand-in keeps Prisma from downloading one. */
export function generate() {
  return runStep([process.execPath, 'node_modules/prisma/build/index.js', 'generate', '--schema', 'prisma/schema'], {
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
    CHECKPOINT_DISABLE: '1',
  });
}

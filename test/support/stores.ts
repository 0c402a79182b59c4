import { cpSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { ADMIN_TOKEN } from './client';
import { createDatabase, hasPostgres } from './postgres';

export type StoreKind = 'embedded' | 'postgres';

/** For `describe.each`. */
export const STORES: StoreKind[] = hasPostgres ? ['embedded', 'postgres'] : ['embedded'];

/** For tests whose subject is the same on both stores. PostgreSQL starts faster. */
export const ANY_STORE = STORES.at(-1)!;

export const scratchFolder = () => mkdtempSync(join(inject('scratch'), 'f-'));

/** The settings of an instance on a new, empty store. */
export async function emptyStore(kind: StoreKind): Promise<Record<string, string>> {
  const common = { PORT: '0', DATA_DIR: scratchFolder(), ADMIN_TOKEN, LOG_LEVEL: 'error' };
  if (kind === 'postgres')
    return { ...common, DATABASE_URL: await createDatabase(inject('postgresUrl')!), SECRET_KEY: 's'.repeat(32) };
  cpSync(inject('embeddedTemplate'), common.DATA_DIR, { recursive: true });
  return common;
}

import { setTimeout as sleep } from 'node:timers/promises';
import { Prisma } from '@/lib/store/generated/client';
import type { Job } from '@/lib/store/jobs';
import { query, store } from '@/lib/store/store';

/** The most that one statement reads and writes. The embedded store's one connection is the meter's too. */
const CHUNK = { embedded: { rows: 2000, groups: 80 }, postgres: { rows: 20_000, groups: 1000 } };

/** Pending rows gather this long for each group that the last pass wrote, so writing rollups takes a small share. */
const REST_MS_PER_GROUP = 8;
const MAX_REST_MS = 9000;

/** The queue is vacuumed after this many chunks' worth of rows, sooner than autovacuum would come. */
const CHUNKS_PER_VACUUM = 10;

interface Pass {
  rows: number;
  groups: number;
}

/** Folds the pending totals into the rollups, in the order of their workspaces. Instances may run it at once. */
export async function foldPending(stopping?: AbortSignal): Promise<Pass> {
  const chunk = CHUNK[store().kind];
  const pass = { rows: 0, groups: 0 };
  for (let fromRef = 0, maxRows = chunk.rows; !stopping?.aborted;) {
    const [{ folded, groups, last_ref }] = (await query(
      Prisma.sql`SELECT * FROM fold_totals(${fromRef}, ${maxRows}, ${chunk.groups})`,
    )) as [{ folded: number; groups: number; last_ref: number }];
    pass.rows += folded;
    pass.groups += groups;
    if (folded < maxRows && groups < chunk.groups) break;
    fromRef = last_ref;
    // Rows that were read and did not fit are read again, so read little more than fitted.
    maxRows = Math.min(chunk.rows, groups < chunk.groups ? 2 * folded : Math.ceil(1.1 * folded));
  }
  return pass;
}

export function foldJob(): Job {
  let sinceVacuum = 0;
  return {
    name: 'fold totals',
    everyMs: 1000,
    async run(stopping) {
      const { rows, groups } = await foldPending(stopping);
      sinceVacuum += rows;
      if (sinceVacuum >= CHUNKS_PER_VACUUM * CHUNK[store().kind].rows && !stopping.aborted) {
        sinceVacuum = 0;
        await store().pool.query('VACUUM (TRUNCATE false, SKIP_LOCKED) pending_total');
      }
      await sleep(Math.min(groups * REST_MS_PER_GROUP, MAX_REST_MS), undefined, { signal: stopping }).catch(
        () => undefined,
      );
    },
  };
}

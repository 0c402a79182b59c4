import { setTimeout as sleep } from 'node:timers/promises';
import { fileBatches } from '@/lib/metering/batches/filing';
import { shared } from '@/lib/platform/process/shared';
import { inTurns } from '@/lib/platform/process/time-share';
import { Prisma } from '@/lib/platform/database/generated/client';
import type { Job } from '@/lib/platform/database/jobs';
import { query, store } from '@/lib/platform/database/store';

/** The most that one statement reads and writes. The embedded store's one connection is the meter's too. */
const CHUNK = { embedded: { rows: 2000, groups: 120 }, postgres: { rows: 10_000, groups: 1000 } };

/** A pass this long is not keeping up. Its chunks then grow, which slows the meter rather than let the backlog grow. */
const BEHIND_MS = 15_000;
const MAX_GROWTH = 8;

/** Pending rows gather this long for each group that the last pass wrote, so writing rollups takes a small share. */
const REST_MS_PER_GROUP = 8;
const MAX_REST_MS = 25_000;

/** The queue is vacuumed after this many folded rows, far sooner than autovacuum would come. */
const ROWS_PER_VACUUM = 50_000;
const queue = shared('pending-totals', () => ({ deadRows: 0 }));

interface Pass {
  rows: number;
  groups: number;
}

/** Folds the pending totals into the rollups, in the order of their workspaces. Instances may run it at once. */
export async function foldPending(stopping?: AbortSignal): Promise<Pass> {
  await fileBatches(store().pool);
  const chunk = CHUNK[store().kind];
  const started = performance.now();
  const pass = { rows: 0, groups: 0 };
  for (let fromRef = 0, maxRows = chunk.rows; !stopping?.aborted;) {
    const growth = Math.min(MAX_GROWTH, 1 + Math.floor((performance.now() - started) / BEHIND_MS));
    const maxGroups = growth * chunk.groups;
    const [{ folded, groups, last_ref }] = (await query(
      Prisma.sql`SELECT * FROM fold_totals(${fromRef}, ${maxRows}, ${maxGroups})`,
    )) as [{ folded: number; groups: number; last_ref: number }];
    pass.rows += folded;
    pass.groups += groups;
    await vacuumAfter(folded);
    if (folded < maxRows && groups < maxGroups) break;
    fromRef = last_ref;
    // Rows that were read and did not fit are read again, so read little more than fitted.
    maxRows = Math.min(growth * chunk.rows, groups < maxGroups ? 2 * folded : Math.ceil(1.1 * folded));
  }
  return pass;
}

async function vacuumAfter(folded: number): Promise<void> {
  queue.deadRows += folded;
  if (queue.deadRows < ROWS_PER_VACUUM) return;
  queue.deadRows = 0;
  await store().pool.query('VACUUM (TRUNCATE false, SKIP_LOCKED) pending_total');
}

export const foldJob: Job = {
  name: 'fold totals',
  everyMs: 1000,
  async run(stopping) {
    let groups = 0;
    await inTurns(this.name, async () => ({ groups } = await foldPending(stopping)));
    await sleep(Math.min(groups * REST_MS_PER_GROUP, MAX_REST_MS), undefined, { signal: stopping }).catch(
      () => undefined,
    );
  },
};

import type { Store } from '@/lib/platform/database/store';
import { log } from '@/lib/platform/process/log';
import { metrics } from '@/lib/platform/process/metrics';
import type { SealedBatch } from './batch';

/** The more are filed together, the more of them share an index page and a pending total. */
const WAIT_MS = 1000;
/** A commit that closes this many requests starts a busy spell. */
const LEAST_REQUESTS = 8;
/** Each read goes through what waits. So this much text is filed at once, and past twice that, commits file their own again. */
const ENOUGH = 2 * 2 ** 20;
/** A larger batch shares the cost of filing well enough by itself. */
const LARGEST_BATCH = 256 * 2 ** 10;
const BATCHES_AT_ONCE = 1000;
/** Batches come and go far faster than autovacuum would clear them away. */
const BATCHES_PER_VACUUM = 1000;

/** Files the batches that wait, whichever instance committed them, and gives their number. */
export async function fileBatches(pool: Store['pool']): Promise<number> {
  type Filed = { batches: number; dropped: number };
  for (let filed = 0; ;) {
    const { rows } = await pool.query<Filed>('SELECT * FROM file_batches($1, false)', [BATCHES_AT_ONCE]);
    const [{ batches, dropped }] = rows as [Filed];
    if (dropped > 0) log.error({ dropped }, 'The database rejects the data of some requests, which are dropped.');
    metrics.droppedRecords.inc(dropped);
    filed += batches;
    if (batches < BATCHES_AT_ONCE) return filed;
  }
}

/**
 * Indexing its records is half of a commit's time. So a busy commit stores its closed requests as one row, which is as
 * durable and is read with the log, and they are filed together a moment later, while no request waits.
 */
export class Filing {
  private waiting = 0;
  private timer: NodeJS.Timeout | undefined;
  private running = false;
  private filedSinceVacuum = 0;

  constructor(private readonly store: Pick<Store, 'kind' | 'pool'>) {}

  /** Whether the closed requests of a batch that is about to be sent may wait. If so, it sees to their filing. */
  defers({ closed, closedCount }: SealedBatch): boolean {
    const isBusy = closedCount >= (this.waiting > 0 ? 1 : LEAST_REQUESTS);
    // The embedded database has one connection, on which requests would wait for the filing too.
    if (this.store.kind === 'embedded' || !isBusy) return false;
    if (closed.length > LARGEST_BATCH || this.waiting > 2 * ENOUGH) return false;
    const hadEnough = this.waiting >= ENOUGH;
    this.waiting += closed.length;
    if (!hadEnough && this.waiting >= ENOUGH) void this.file();
    else this.schedule();
    return true;
  }

  /** What still waits is left to the next fold of the totals. */
  stop(): void {
    clearTimeout(this.timer);
    this.waiting = 0;
  }

  private schedule(): void {
    if (this.waiting > 0 && !this.running) this.timer ??= setTimeout(() => void this.file(), WAIT_MS).unref();
  }

  private async file(): Promise<void> {
    if (this.running) return;
    this.running = true;
    clearTimeout(this.timer);
    const { pool } = this.store;
    const { waiting } = this;
    try {
      this.filedSinceVacuum += await fileBatches(pool);
      this.waiting -= waiting;
      if (this.filedSinceVacuum >= BATCHES_PER_VACUUM) {
        this.filedSinceVacuum = 0;
        await pool.query('VACUUM (TRUNCATE false, SKIP_LOCKED) unfiled_batch');
      }
    } catch (err) {
      log.debug({ err }, 'Closed requests could not be filed, and wait for the next attempt.');
    }
    this.running = false;
    this.timer = undefined;
    this.schedule();
  }
}

import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { storeAnswered } from '@/lib/platform/database/mirror';
import type { Store } from '@/lib/platform/database/store';
import { log } from '@/lib/platform/process/log';
import { metrics } from '@/lib/platform/process/metrics';
import { noteBatch } from '@/lib/platform/process/time-share';
import { Committer } from './committer';
import { lapsed, Queue, type Queued, tell } from './queue';
import type { Step } from './step';

const SWEEP_MS = 50;
const RETRY_MS = 100;
/** Below these, a commit's fixed cost outweighs what splitting a batch, or deciding one ahead, would gain. */
const SMALL_BATCH = 32;
const LEAST_AHEAD = 48;
/** Of the time that a contended commit took, most of which is spent waiting for the database. */
const GATHER_SHARE = 0.25;

/**
 * Steps queue up while one batch is at the database, and the next commit serves all of them. A lone step goes at once;
 * under load the batches grow and the cost of each step falls.
 */
export class GroupCommit {
  private readonly queue = new Queue();
  private readonly committer: Committer;
  private batch: Queued[] = [];
  private next: Queued[] | null = null;
  /** Steps whose batch is durable, and which have not heard it yet. */
  private readonly committed: Queued[] = [];
  private waking = false;
  private running = false;
  private failing = false;
  private stopped = false;
  private readonly sweeper = setInterval(() => this.sweep(), SWEEP_MS).unref();

  constructor(store: Pick<Store, 'kind' | 'pool' | 'meterPool'>) {
    this.committer = new Committer(store);
  }

  /** The workspace that a secret had when it was last seen, or 0. */
  workspaceOf(keyHash: string | null): number {
    return this.committer.callers.workspaceOf(keyHash);
  }

  /** Queues a decision. If it is not committed in time it is told so, and leaves no trace even if it commits later. */
  offer(step: Step): void {
    if (this.queue.offer(step, this.workspaceOf(step.keyHash))) this.wake();
    else step.done('late');
  }

  /** Queues what must be stored whatever happens. It may be told that it is late, but is still committed. */
  bind(step: Step): void {
    this.queue.bind(step);
    this.wake();
  }

  /** Queues the record of a response that was given without the database. It is told nothing. */
  hold(step: Step): void {
    this.queue.hold(step);
    this.wake();
  }

  /** Commits what is queued, for as long as `patienceMs` allows, and stops. */
  async stop(patienceMs = 5000): Promise<void> {
    const deadline = performance.now() + patienceMs;
    // The first pause lets requests that have just been cut off queue their records.
    do await sleep(10);
    while ((this.running || this.waking) && performance.now() < deadline);
    if (this.running)
      log.error(
        { steps: this.queue.size + this.batch.length },
        'Stopping with records that the database did not take.',
      );
    this.stopped = true;
    clearInterval(this.sweeper);
    this.committer.filing.stop();
  }

  /** Waits for the end of this turn of the event loop, so that requests that arrived together commit together. */
  private wake(): void {
    if (this.waking) return;
    this.waking = true;
    setImmediate(() => {
      this.waking = false;
      if (!this.running) void this.run();
      // `pg` sends on the next tick. What follows is then done while the database works.
      process.nextTick(() => this.whileDatabaseWorks());
    });
  }

  private tellCommitted(): void {
    for (const { step, ran } of this.committed.splice(0)) step.done(ran ? 'committed' : 'gone');
  }

  private whileDatabaseWorks(): void {
    this.tellCommitted();
    const worthIt = this.queue.size >= Math.max(LEAST_AHEAD, this.batch.length / 2);
    if (!worthIt || this.next || !this.committer.isWaiting) return;
    try {
      this.committer.decideAhead((this.next = this.queue.take()));
    } catch (err) {
      log.error({ err }, 'A batch could not be decided ahead. It is decided again in its turn.');
    }
  }

  private async run(): Promise<void> {
    this.running = true;
    while ((this.next || this.queue.size > 0) && !this.stopped) {
      this.batch = this.next ?? this.queue.take(this.batchSize());
      this.next = null;
      const startedAt = performance.now();
      await this.commitAll(this.batch);
      noteBatch(this.batch.length);
      metrics.batchSize.observe(this.batch.length);
      const tookMs = performance.now() - startedAt;
      metrics.commitSeconds.observe(tookMs / 1000);
      if (this.committer.isContended) await this.gatherWhileContended(tookMs * GATHER_SHARE);
      // Where requests stay open, an upstream or a service waits for this batch, and can work during the next.
      else if (this.batch.some(({ binding }) => binding)) await this.serveFirst();
    }
    this.batch = [];
    this.running = false;
  }

  /**
   * Were all requests in one batch, this process and the database would take turns. With half, both work at once. Under
   * contention, the other instances keep the database busy.
   */
  private batchSize(): number {
    if (this.committer.isContended) return Infinity;
    return Math.max(SMALL_BATCH, (this.queue.size + this.committed.length) >> 1);
  }

  /** Lets what was committed go on its way, until the end of this turn of the event loop. */
  private serveFirst(): Promise<void> {
    this.tellCommitted();
    return nextTurn();
  }

  /** A contended commit takes two round trips, so each should serve as many as it can: at best, all who were just served. */
  private async gatherWhileContended(longestMs: number): Promise<void> {
    const [wanted, until] = [this.queue.size + this.committed.length, performance.now() + longestMs];
    await this.serveFirst();
    // The sockets are read in the next turn.
    await nextTurn();
    while (this.queue.size < wanted && performance.now() + 1 <= until) await sleep(1);
  }

  private async commitAll(steps: Queued[]): Promise<void> {
    for (let live = steps; live.length > 0 && !this.stopped; live = live.filter((one) => !lapsed(one))) {
      try {
        await this.committer.commit(live);
        return this.finish(live);
      } catch (error) {
        if (await this.recover(error)) return this.finish(live);
        if (isBadData(error)) return this.isolate(live, error);
        await sleep(RETRY_MS);
      }
    }
  }

  private finish(steps: Queued[]): void {
    if (this.failing) log.info('The database takes commits again.');
    this.failing = false;
    storeAnswered();
    for (const one of steps) {
      if (!one.told) this.committed.push(one);
      else if (lapsed(one) && one.ran && one.step.undo) this.bind(one.step.undo());
      one.told = true;
    }
    this.wake();
  }

  /** Waits until the database can say whether the failed batch was committed. Nothing else is decided meanwhile. */
  private async recover(err: unknown): Promise<boolean> {
    if (!this.failing) log.error({ err }, 'A commit failed. Metered requests get 503 until one succeeds.');
    this.failing = true;
    while (!this.stopped) {
      try {
        return await this.committer.recover();
      } catch {
        await sleep(RETRY_MS);
      }
    }
    return false;
  }

  /** Halves a batch that the database rejects for its content, so that one bad row never costs the others. */
  private async isolate(steps: Queued[], err: unknown): Promise<void> {
    if (steps.length === 1) {
      log.error({ err }, 'The database rejects a request’s data, which is dropped.');
      return steps.forEach((one) => tell(one, 'late'));
    }
    const half = steps.length >> 1;
    await this.commitAll(steps.slice(0, half));
    await this.commitAll(steps.slice(half));
  }

  private sweep(): void {
    const time = performance.now();
    for (const one of [...this.batch, ...(this.next ?? [])]) if (one.deadline <= time) tell(one, 'late');
    this.queue.sweep(time);
    metrics.queueDepth.set(this.queue.size);
  }
}

/** SQLSTATE classes 22 and 54 (a bad or oversized value), a duplicate id, or a fault in a step's own code. */
function isBadData(error: unknown): boolean {
  return (
    error instanceof TypeError ||
    error instanceof RangeError ||
    /^(22|54|23505)/.test(String((error as { code?: unknown }).code))
  );
}

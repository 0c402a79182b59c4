import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '@/lib/platform/process/log';
import { meterIsCrowded } from '@/lib/platform/process/time-share';
import { Prisma } from './generated/client';
import { execute, store } from './store';

const LEASE_SECONDS = 8;
const RENEW_MS = 2000;
/** Most runs find nothing to do, and yet together take some hundredths of the meter's speed. */
const CROWDED_PAUSE_MS = 2000;

/** Periodic work. It must be safe to repeat, because a frozen instance may wake after another has taken over. */
export interface Job {
  name: string;
  /** The pause between the end of one run and the start of the next. */
  everyMs: number;
  /** Lengthens the pause, up to a minute, so that the job runs for no more than this share of the time. */
  share?: number;
  /** In place of that minute. */
  longestPauseMs?: number;
  /** Works in short statements, and stops between them once `stopping` is aborted. */
  run(stopping: AbortSignal): Promise<unknown>;
}

/** Runs the jobs while this instance holds the lease, which one instance does at a time. Returns the stop function. */
export function startJobs(jobs: readonly Job[]): () => Promise<void> {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const holder = randomUUID();
  const alone = store().kind === 'embedded';
  let leadsUntil = alone ? Infinity : 0;

  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal: stop.signal }).catch(() => undefined);

  async function keepLease(): Promise<void> {
    while (!stop.signal.aborted) {
      const askedAt = performance.now();
      if (await takeLease(holder).catch(() => false)) leadsUntil = askedAt + LEASE_SECONDS * 1000;
      await pause(RENEW_MS);
    }
  }

  async function repeat(job: Job): Promise<void> {
    await pause(Math.min(job.everyMs, 1000));
    while (!stop.signal.aborted) {
      const startedAt = performance.now();
      const leads = startedAt < leadsUntil;
      if (leads)
        await job.run(stop.signal).catch((err: unknown) => log.warn({ err, job: job.name }, 'A periodic job failed.'));
      const restMs = job.share
        ? Math.min((performance.now() - startedAt) / job.share, job.longestPauseMs ?? 60_000)
        : 0;
      const leastMs = meterIsCrowded() ? CROWDED_PAUSE_MS : 0;
      await pause(leads ? Math.max(job.everyMs, restMs, leastMs) : Math.min(job.everyMs, RENEW_MS));
    }
  }

  const loops = [...jobs.map(repeat), ...(alone ? [] : [keepLease()])];
  return async () => {
    stop.abort();
    await Promise.all(loops);
    await store()
      .prisma.lease.deleteMany({ where: { holder } })
      .catch(() => undefined);
  };
}

/** A lease that ends far ahead is left from a wrong clock, and holds nothing. */
async function takeLease(holder: string): Promise<boolean> {
  const taken = await execute(Prisma.sql`
    INSERT INTO lease (name, holder, until)
    VALUES ('jobs', ${holder}, (now() AT TIME ZONE 'UTC') + ${LEASE_SECONDS} * interval '1 second')
    ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, until = excluded.until
    WHERE lease.holder = excluded.holder OR lease.until < (now() AT TIME ZONE 'UTC')
       OR lease.until > excluded.until + interval '1 minute'`);
  return taken > 0;
}

import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '@/lib/platform/process/log';
import { settings } from '@/lib/platform/settings/settings';
import { Prisma } from '@/lib/platform/database/generated/client';
import type { Job } from '@/lib/platform/database/jobs';
import { execute, query } from '@/lib/platform/database/store';
import { DAY_MS, isoDay, periodStart } from '@/lib/platform/time/calendar';
import { now } from '@/lib/platform/time/clock';
import { steadyNow } from '@/lib/platform/database/steady-clock';
import { logDays } from './database/days';

/** A busy meter holds the log for some tenths of each second while it files, so one attempt would often fail. */
const DROP_ATTEMPTS = 20;
const DROP_PAUSE_MS = 100;

/** Records from this moment on are kept. A day goes once its last record is older than the retention. */
export function recordsKeptFrom(time = now()): Date {
  return new Date(periodStart('utc_day', time) - settings().record_retention_days * DAY_MS);
}

async function dropDay(part: string, stopping?: AbortSignal): Promise<boolean> {
  for (let attempt = 0; attempt < DROP_ATTEMPTS && !stopping?.aborted; attempt++) {
    const [result] = await query<{ dropped: boolean }>(Prisma.sql`SELECT drop_log_day(${part}) AS dropped`);
    if (result?.dropped) return true;
    await sleep(DROP_PAUSE_MS);
  }
  return false;
}

/** Makes tomorrow's partition, so that the meter need not at midnight, and drops the days past retention. */
export async function keepLogDays(stopping?: AbortSignal): Promise<void> {
  for (const time of [now(), now() + DAY_MS]) {
    await execute(Prisma.sql`SELECT ensure_log_day(${isoDay(time)}::date)`);
  }
  const keptFrom = recordsKeptFrom(steadyNow()).getTime();
  for (const { table: part } of (await logDays()).filter(({ starts }) => starts < keptFrom)) {
    if (!(await dropDay(part, stopping))) return log.debug({ part }, 'The day will be dropped on a later run.');
    log.info({ part }, 'Dropped a day of records past retention.');
  }
}

export const logDaysJob: Job = { name: 'log days', everyMs: 30_000, run: keepLogDays };

export const DAY_MS = 86_400_000;

export type CalendarWindow = 'utc_day' | 'utc_month';

/** The first moment of the UTC day or month that holds `time`. Times are Unix milliseconds. */
export function periodStart(window: CalendarWindow, time: number): number {
  return window === 'utc_day' ? Math.floor(time / DAY_MS) * DAY_MS : monthStart(time, 0);
}

/** The first moment after that day or month. */
export function periodEnd(window: CalendarWindow, time: number): number {
  return window === 'utc_day' ? periodStart(window, time) + DAY_MS : monthStart(time, 1);
}

function monthStart(time: number, monthsAhead: number): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + monthsAhead);
}

/** `2025-03-12`, in UTC. */
export function isoDay(time: number | Date): string {
  return new Date(time).toISOString().slice(0, 10);
}

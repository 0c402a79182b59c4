import { Context } from './context';
import { shared } from './shared';

// Pages and management calls share a thread, the cores and perhaps one connection with the meter. They work in short
// turns, person by person. While the meter is crowded, they take one turn at a time and get a bounded share of the time.

const TURN_MS = 100;
/** A turn lasts this much longer while one of its reads is still at the database. */
const OVERRUN_MS = 500;
const AT_ONCE = 6;
const SHARE = 0.25;
/** What a quiet spell saves up, so that a lone page never waits. */
const SAVED_MS = 600;
const TICK_MS = 10;
const MAX_WAITING_EACH = 1000;

/** The meter is crowded while, each second, this many steps have had to share a commit with this many others. */
const CROWD = { steps: 400, batch: 8 };

/** One page or call. */
interface Visit {
  who: string;
  turnEndsAt: number;
  reading: number;
  /** Set while it waits for its next turn. */
  next: Promise<void> | null;
  begin: () => void;
}

const state = shared('time-share', () => ({
  visit: new Context<Visit>(),
  working: new Set<Visit>(),
  /** In the order in which people get their next turn. */
  waiting: new Map<string, Visit[]>(),
  savedMs: SAVED_MS,
  countedTo: 0,
  timer: undefined as NodeJS.Timeout | undefined,
  crowd: { steps: 0, since: 0, until: 0 },
}));

/** Tells of a commit of the meter. */
export function noteBatch(steps: number): void {
  if (steps < CROWD.batch) return;
  const [{ crowd }, time] = [state, performance.now()];
  if (time - crowd.since > 1000) [crowd.steps, crowd.since] = [0, time];
  if ((crowd.steps += steps) >= CROWD.steps) crowd.until = time + 2000;
}

export const meterIsCrowded = (): boolean => performance.now() < state.crowd.until;

function handOutTurns(): void {
  const { working, waiting } = state;
  const [time, crowded] = [performance.now(), meterIsCrowded()];
  const gain = SHARE - (crowded && working.size > 0 ? 1 : 0);
  state.savedMs = Math.max(-SAVED_MS, Math.min(SAVED_MS, state.savedMs + gain * (time - state.countedTo)));
  state.countedTo = time;
  for (const visit of working) if (time >= visit.turnEndsAt + (visit.reading ? OVERRUN_MS : 0)) working.delete(visit);

  for (const [who, visits] of waiting) {
    if (crowded ? working.size > 0 || state.savedMs <= 0 : working.size >= AT_ONCE) break;
    const visit = visits.shift() as Visit;
    waiting.delete(who);
    if (visits.length > 0) waiting.set(who, visits);
    working.add(visit);
    [visit.turnEndsAt, visit.next] = [time + TURN_MS, null];
    visit.begin();
  }
  clearTimeout(state.timer);
  if (working.size + waiting.size > 0) state.timer = setTimeout(handOutTurns, TICK_MS);
}

/** A visit that has begun goes before its person's new ones. */
function turnFor(visit: Visit, place: 'push' | 'unshift'): Promise<void> {
  if (visit.next) return visit.next;
  const next = (visit.next = new Promise<void>((begin) => (visit.begin = begin)));
  const visits = state.waiting.get(visit.who) ?? [];
  visits[place](visit);
  state.waiting.set(visit.who, visits);
  handOutTurns();
  return next;
}

/** Does one person's `work` in turns. False, with nothing done, if they have too much waiting already. */
export async function inTurns(who: string, work: () => Promise<unknown>): Promise<boolean> {
  if ((state.waiting.get(who)?.length ?? 0) >= MAX_WAITING_EACH) return false;
  const visit: Visit = { who, turnEndsAt: 0, reading: 0, next: null, begin: () => undefined };
  await turnFor(visit, 'push');
  try {
    await state.visit.run(visit, work);
  } finally {
    visit.turnEndsAt = 0;
    handOutTurns();
  }
  return true;
}

/** A read that may be heavy. Inside `inTurns` it waits for a turn, so it must not hold a lock or a connection. */
export async function readInTurn<T>(read: () => Promise<T>): Promise<T> {
  const visit = state.visit.current;
  if (!visit) return read();
  if (performance.now() >= visit.turnEndsAt) await turnFor(visit, 'unshift');
  visit.reading++;
  try {
    return await read();
  } finally {
    visit.reading--;
  }
}

import { isProblem, Problem } from '@/lib/platform/errors/problem';
import { Context } from '@/lib/platform/process/context';
import { shared } from '@/lib/platform/process/shared';

const listeners = shared('log-failure-listeners', () => new Context<() => void>());

/** Runs `work`, and calls `notice` whenever a part of it finds that the log cannot be read. */
export function noticingLogFailure<T>(work: () => Promise<T>, notice: () => void): Promise<T> {
  return listeners.run(notice, work);
}

/** Next hides a server error's message from the browser, but hands the error page its digest. */
export function logUnavailable(): Problem {
  listeners.current?.();
  return Object.assign(new Problem('LOG_UNAVAILABLE'), { digest: 'LOG_UNAVAILABLE' });
}

/** For a part of a page that the rest does not need. Null while the log cannot be read, and the page is still a 200. */
export function nullIfLogIsDown<T>(read: () => Promise<T>): Promise<T | null> {
  return noticingLogFailure(read, () => undefined).catch((error: unknown) => {
    if (isProblem(error) && error.code === 'LOG_UNAVAILABLE') return null;
    throw error;
  });
}

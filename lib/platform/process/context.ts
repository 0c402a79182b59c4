import { AsyncLocalStorage } from 'node:async_hooks';
import { shared } from './shared';

// Before Node.js 24, once an AsyncLocalStorage has been used, hooks run for every promise, timer and socket write of the
// process, which takes a tenth of the meter's speed. So each storage is switched off until it is used again.

/** Next may go on rendering for a moment after it has ended a response. */
const GRACE_MS = 5000;

const state = shared('contexts', () => ({ running: 0, usedAt: new Map<AsyncLocalStorage<unknown>, number>() }));

/** A value that follows a piece of asynchronous work until that ends. */
export class Context<T> {
  private readonly storage = new AsyncLocalStorage<T>();
  private running = 0;

  get current(): T | undefined {
    return this.storage.getStore();
  }

  async run<R>(value: T, work: () => Promise<R>): Promise<R> {
    this.running++;
    state.running++;
    try {
      // Awaited inside, since Prisma's promises start their work only then.
      return await this.storage.run(value, async () => await work());
    } finally {
      state.running--;
      if (--this.running === 0) setImmediate(() => this.running === 0 && this.storage.disable());
    }
  }
}

/**
 * Does the same for the storages of Next, React and Better Auth, which they keep to themselves. They work only for a page
 * or a management call, so none is needed while no `Context` is running.
 */
export function restForeignStorages(graceMs = GRACE_MS): void {
  shared('resting-storages', () => {
    const { run } = AsyncLocalStorage.prototype;
    AsyncLocalStorage.prototype.run = function (this: AsyncLocalStorage<unknown>, ...call: Parameters<typeof run>) {
      state.usedAt.set(this, performance.now());
      return run.apply(this, call);
    } as typeof run;
    return setInterval(() => restUnusedSince(performance.now() - graceMs), graceMs / 5).unref();
  });
}

function restUnusedSince(time: number): void {
  for (const [storage, usedAt] of state.usedAt) {
    if (state.running > 0 || usedAt > time) continue;
    storage.disable();
    state.usedAt.delete(storage);
  }
}

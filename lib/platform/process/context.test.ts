import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { Context, restForeignStorages } from './context';

const GRACE_MS = 10;
restForeignStorages(GRACE_MS);

it('follows each piece of work, also when another ends first and after a rest', async () => {
  const context = new Context<number>();
  const after = (ms: number) => context.run(ms, () => sleep(ms).then(() => context.current));
  expect(await Promise.all([after(1), after(50)])).toEqual([1, 50]);
  await sleep(50);
  expect([context.current, await after(2)]).toEqual([undefined, 2]);
});

it('rests a library’s storage only once no context runs, and wakes it for its next use', async () => {
  const storage = new AsyncLocalStorage<string>();
  const disable = vi.spyOn(storage, 'disable');
  const slowly = (value: string) =>
    new Context().run(null, () => storage.run(value, () => sleep(GRACE_MS * 5).then(() => storage.getStore())));
  expect(await slowly('first')).toBe('first');
  await vi.waitFor(() => expect(disable).toHaveBeenCalled());
  expect(await slowly('second')).toBe('second');
});

import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { Deadline } from './deadline';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.runAllTimers().useRealTimers());

describe.each([10, 25, 26, 5000])('a deadline of %i ms', (ms) => {
  it('passes once, on time, counted from its last refresh', () => {
    const passed = vi.fn();
    const deadline = new Deadline(ms, passed);
    vi.advanceTimersByTime(ms - 1);
    deadline.refresh();
    vi.advanceTimersByTime(ms - 1);
    expect(passed).not.toHaveBeenCalled();
    vi.advanceTimersByTime(1);
    expect([passed.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0]);
  });

  it.each([0, ms - 1])('never passes if it is cancelled after %i ms', (after) => {
    const passed = vi.fn();
    const deadline = new Deadline(ms, passed);
    vi.advanceTimersByTime(after);
    deadline.cancel();
    vi.runAllTimers();
    expect(passed).not.toHaveBeenCalled();
  });
});

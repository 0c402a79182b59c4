import type { Operation } from '@/lib/api/operation';

const NONE: Operation[] = [];

/** What `/v1` serves now. The router is rebuilt whenever this is another array, so it stays the same until a change. */
export function operations(): readonly Operation[] {
  return NONE;
}

import { monotonicFactory } from 'ulid';

const nextUlid = monotonicFactory();

/** A public id such as `ws_01JZ…`. Ids sort by creation, so they also serve as paging cursors. */
export function newId(prefix: string): string {
  return `${prefix}_${nextUlid()}`;
}

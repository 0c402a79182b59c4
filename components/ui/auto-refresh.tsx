'use client';

import { useRefresh } from './use-refresh';

/** Keeps a server-rendered page current for as long as it is shown. */
export function AutoRefresh(): null {
  useRefresh(true);
  return null;
}

import { useSyncExternalStore } from 'react';

const subscribe = () => () => {};

/** False until the page's scripts run. Controls stay disabled until then, so that no early click is lost. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    subscribe,
    () => true,
    () => false,
  );
}

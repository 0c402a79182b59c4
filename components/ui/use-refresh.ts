import { useRouter } from 'next/navigation';
import { useEffect, useRef, useTransition } from 'react';

const PAUSE_MS = 2000;
const REST_FACTOR = 5;

/**
 * Keeps re-reading the page while `active` and the tab is in view. It rests five times as long as a read took, so a
 * costly page backs off from the store that the meter shares.
 */
export function useRefresh(active: boolean): void {
  const router = useRouter();
  const [reading, startTransition] = useTransition();
  const startedAt = useRef<number>(null);

  useEffect(() => {
    if (reading) return;
    const took = startedAt.current === null ? 0 : performance.now() - startedAt.current;
    startedAt.current = null;
    if (!active) return;
    const timer = setInterval(
      () => {
        if (document.hidden) return;
        startedAt.current = performance.now();
        startTransition(() => router.refresh());
      },
      Math.max(PAUSE_MS, took * REST_FACTOR),
    );
    return () => clearInterval(timer);
  }, [active, reading, router]);
}

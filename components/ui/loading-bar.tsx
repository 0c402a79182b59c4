import type { ReactNode } from 'react';

/** Runs along the top of the window while the next view loads. It starts late, so a quick one shows nothing. */
export function LoadingBar(): ReactNode {
  return (
    <span
      aria-hidden
      className="pointer-events-none fixed inset-x-0 top-0 z-60 h-0.5 origin-left animate-loading bg-link"
    />
  );
}

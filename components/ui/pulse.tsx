import type { ReactNode } from 'react';

/** A dot that says the page is watching for something. */
export function Pulse(): ReactNode {
  return <span aria-hidden className="inline-block size-2 shrink-0 rounded-full bg-ok motion-safe:animate-pulse" />;
}

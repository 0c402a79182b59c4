import type { ReactNode } from 'react';

export function Kbd({ children }: { children: string }): ReactNode {
  return (
    <kbd className="inline-grid h-4.5 min-w-4.5 place-items-center rounded border bg-surface px-1 font-sans text-[11px] leading-none font-medium text-muted">
      {children}
    </kbd>
  );
}

import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';

export function SkipLink(): ReactNode {
  return (
    <a
      href="#content"
      className="fixed top-2 left-2 z-50 rounded-md bg-accent px-3 py-2 font-medium text-on-accent not-focus:sr-only"
    >
      Skip to content
    </a>
  );
}

/** Stacks and spaces its children, so a page is a fragment: its header, then its sections. */
export function Main({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    <main
      id="content"
      className={cn(
        'mx-auto flex w-full max-w-[84rem] min-w-0 flex-col gap-7 px-4 pt-6 pb-16 sm:px-8 sm:pt-8',
        className,
      )}
    >
      {children}
    </main>
  );
}

import type { ReactNode } from 'react';
import { type Tone, TONES } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';

/** A strip above every page of an area, for a state that the reader must not forget. */
export function Banner({ tone, title, children }: { tone: Tone; title: string; children: ReactNode }): ReactNode {
  return (
    <aside aria-label={title} className={cn('border-b px-4 py-2 text-center text-[13px] sm:px-8', TONES[tone])}>
      <p>
        <strong className="font-semibold">{title}.</strong> <span className="text-ink">{children}</span>
      </p>
    </aside>
  );
}

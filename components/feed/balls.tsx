import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import type { Draw } from '@/lib/feed/schemas';

export function Balls({ draw, large }: { draw: Pick<Draw, 'numbers' | 'bonus'>; large?: boolean }): ReactNode {
  const ball = cn(
    'inline-flex items-center justify-center rounded-full px-1 font-medium tabular-nums',
    large ? 'h-8 min-w-8 text-sm' : 'h-6 min-w-6 text-xs',
  );
  return (
    <span className="relative inline-flex flex-wrap items-center gap-1">
      {draw.numbers.map((number, place) => (
        <span key={place} className={cn(ball, 'bg-subtle')}>
          {number}{' '}
        </span>
      ))}
      {draw.bonus.length > 0 && (
        <span className="text-muted">
          + <span className="sr-only">bonus </span>
        </span>
      )}
      {draw.bonus.map((number, place) => (
        <span key={place} className={cn(ball, 'bg-accent-soft text-link')}>
          {number}{' '}
        </span>
      ))}
    </span>
  );
}

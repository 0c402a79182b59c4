import type { ReactNode } from 'react';
import { cn } from './cn';

const HEIGHT = 24;

/** Small bars, oldest first. `label` says in words what they show. */
export function Sparkline({
  label,
  values,
  className,
}: {
  label: string;
  values: readonly number[];
  className?: string;
}): ReactNode {
  const peak = Math.max(1, ...values);
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${values.length * 4} ${HEIGHT}`}
      preserveAspectRatio="none"
      className={cn('h-6 w-24', className)}
    >
      {values.map((value, index) => {
        const height = value > 0 ? Math.max(2, (value / peak) * HEIGHT) : 1;
        return (
          <rect
            key={index}
            x={index * 4}
            y={HEIGHT - height}
            width={3}
            height={height}
            className={value > 0 ? 'fill-chart-ok' : 'fill-line-strong'}
          />
        );
      })}
    </svg>
  );
}

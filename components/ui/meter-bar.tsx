import type { ReactNode } from 'react';
import { cn } from './cn';
import { formatNumber } from './format';

/** Turns amber at 80% and red when full. Put the figures beside it. */
export function MeterBar({
  label,
  used,
  limit,
  className,
}: {
  label: string;
  used: number;
  limit: number;
  className?: string;
}): ReactNode {
  const share = limit > 0 ? Math.min(used / limit, 1) : 1;
  const fill = share === 1 ? 'fill-chart-error' : share >= 0.8 ? 'fill-chart-limited' : 'fill-accent';
  return (
    <div
      role="meter"
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={limit}
      aria-valuenow={Math.min(used, limit)}
      aria-valuetext={`${formatNumber(used)} of ${formatNumber(limit)}`}
      className={cn('h-1.5 overflow-hidden rounded-full bg-line', className)}
    >
      <svg aria-hidden className="size-full">
        <rect width={`${share > 0 ? Math.max(share * 100, 1) : 0}%`} height="100%" rx={3} className={fill} />
      </svg>
    </div>
  );
}

import type { ReactNode } from 'react';
import type { ChartSeries } from './chart-types';

export function Swatch({ series: { shape, color } }: { series: ChartSeries }): ReactNode {
  return (
    <svg aria-hidden viewBox="0 0 10 10" className="size-2.5 shrink-0">
      {shape === 'bar' ? (
        <rect width={10} height={10} rx={2.5} fill={color} />
      ) : (
        <path d="M0 5h10" stroke={color} strokeWidth={2} strokeDasharray={shape === 'dashed' ? '4 2' : undefined} />
      )}
    </svg>
  );
}

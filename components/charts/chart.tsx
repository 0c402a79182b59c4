'use client';

import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import type { PlotProps } from './chart-types';
import { Swatch } from './swatch';

// Recharts is larger than the rest of a page, which should not wait for it.
const Plot = dynamic(() => import('./plot').then((module) => module.Plot), {
  ssr: false,
  loading: () => <div className="h-full rounded-md bg-canvas" />,
});

/** Stacked bars and lines over time, with a legend. `className` sets the plot's height. */
export function Chart({ note, className, ...plot }: PlotProps & { note?: ReactNode; className?: string }): ReactNode {
  return (
    <figure aria-label={plot.label} className="flex min-w-0 flex-col gap-2">
      <div className={cn('h-56 overflow-x-clip', className)}>
        <Plot {...plot} />
      </div>
      <figcaption className="flex flex-wrap items-center gap-x-4 gap-y-1 text-xs text-muted">
        {plot.series.map((series) => (
          <span key={series.key} className="flex items-center gap-1.5">
            <Swatch series={series} />
            {series.name}
          </span>
        ))}
        {note && <span className="sm:ml-auto">{note}</span>}
      </figcaption>
    </figure>
  );
}

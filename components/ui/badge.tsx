import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';

export const TONES = {
  neutral: 'bg-subtle text-muted',
  accent: 'bg-accent-soft text-link',
  ok: 'bg-ok-soft text-ok',
  warn: 'bg-warn-soft text-warn',
  danger: 'bg-danger-soft text-danger',
};

export type Tone = keyof typeof TONES;

export function Badge({ tone = 'neutral', className, ...props }: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return (
    <span
      className={cn(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 font-sans text-xs font-medium tracking-normal whitespace-nowrap tabular-nums [&_svg]:size-3',
        TONES[tone],
        className,
      )}
      {...props}
    />
  );
}

import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Tone, TONES } from './badge';
import { cn } from './cn';

const ICONS = { neutral: Info, accent: Info, ok: CircleCheck, warn: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  role?: 'alert' | 'status';
  className?: string;
  children?: ReactNode;
}

export function Notice({ tone = 'neutral', title, action, role, className, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div role={role} className={cn('flex gap-2.5 rounded-lg px-3.5 py-3', TONES[tone], className)}>
      <Icon className="mt-0.5 size-4 shrink-0" />
      <div className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-4 gap-y-2 text-ink">
        <div className="min-w-0 flex-1 basis-56 space-y-1 [&_.link]:underline">
          {title && <p className="font-semibold">{title}</p>}
          {children && <div className="space-y-1">{children}</div>}
        </div>
        {action}
      </div>
    </div>
  );
}

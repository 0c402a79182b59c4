import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <div className="flex min-w-0 flex-col items-center gap-1 rounded-lg border border-dashed border-line-strong px-4 py-10 text-center">
      {Icon && <Icon className="mb-2 size-9 rounded-lg bg-subtle p-2 text-muted" strokeWidth={1.75} />}
      <p className="font-semibold">{title}</p>
      {children && <p className="max-w-md text-muted">{children}</p>}
      {action && <div className="mt-3 flex max-w-full flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

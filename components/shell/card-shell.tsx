import type { ReactNode } from 'react';
import { Brand } from './brand';

interface CardShellProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** A page that is one small card: signing in, accepting an invitation. */
export function CardShell({ title, description, footer, children }: CardShellProps): ReactNode {
  return (
    <main className="flex min-h-dvh flex-col items-center gap-6 bg-canvas px-4 pt-[12vh] pb-12">
      <div className="flex max-w-full">
        <Brand />
      </div>
      <div className="flex w-full max-w-sm flex-col gap-5 rounded-xl border bg-surface p-6 shadow-control sm:p-8">
        <div>
          <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
          {description && <p className="mt-1 text-muted">{description}</p>}
        </div>
        {children}
      </div>
      {footer && <p className="max-w-sm text-center text-[13px] text-muted">{footer}</p>}
    </main>
  );
}

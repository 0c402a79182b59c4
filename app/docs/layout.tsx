import type { ReactNode } from 'react';
import { NavLinks } from '@/components/shell/nav-links';
import { PublicShell } from '@/components/shell/public-shell';

const PAGES = [
  { href: '/docs', label: 'Get started' },
  { href: '/docs/reference', label: 'API reference' },
  { href: '/docs/limits', label: 'Limits' },
  { href: '/docs/retries', label: 'Staying in limits' },
  { href: '/docs/errors', label: 'Errors' },
  { href: '/docs/faq', label: 'Questions' },
];

export default function DocsLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <PublicShell>
      <div className="grid items-start gap-x-10 gap-y-6 md:grid-cols-[10rem_minmax(0,1fr)]">
        <NavLinks label="Docs" items={PAGES} className="max-md:flex-row max-md:flex-wrap md:sticky md:top-8" />
        <div className="flex min-w-0 flex-col gap-8">{children}</div>
      </div>
    </PublicShell>
  );
}

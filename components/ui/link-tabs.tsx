import type { ReactNode } from 'react';
import { cn } from './cn';
import { Link } from './link';

export interface LinkTab {
  href: string;
  label: ReactNode;
  current: boolean;
}

const LOOKS = {
  tabs: {
    list: 'gap-x-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]',
    link: 'border-b-2 border-transparent py-2 -outline-offset-2',
    current: 'border-link text-link hover:text-link',
  },
  switch: {
    list: 'w-fit flex-wrap gap-0.5 rounded-lg bg-subtle p-0.5',
    link: 'rounded-md px-2.5 py-1 text-[13px]',
    current: 'bg-surface text-ink shadow-control ring ring-line',
  },
};

/** Choices that live in the URL: `tabs` for a page's views, `switch` for a setting such as a range. */
export function LinkTabs({
  label,
  tabs,
  look = 'tabs',
}: {
  label: string;
  tabs: LinkTab[];
  look?: keyof typeof LOOKS;
}): ReactNode {
  const style = LOOKS[look];
  return (
    <nav aria-label={label} className={cn('relative flex', style.list)}>
      {tabs.map(({ href, label, current }) => (
        <Link
          key={href}
          href={href}
          scroll={false}
          aria-current={current ? 'true' : undefined}
          className={cn(
            'flex items-center gap-1.5 font-medium whitespace-nowrap text-muted hover:text-ink',
            style.link,
            current && style.current,
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}

'use client';

import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';

export interface NavItem {
  href: string;
  label: string;
  /** An element, such as `<KeyRound />`. */
  icon?: ReactNode;
  /** Things that wait for attention. */
  count?: number;
}

/** The current item is the one with the longest `href` that the path starts with. */
export function NavLinks({
  label,
  items,
  className,
}: {
  label: string;
  items: NavItem[];
  className?: string;
}): ReactNode {
  const path = `${usePathname()}/`;
  const [current] = items
    .filter(({ href }) => path.startsWith(`${href}/`))
    .sort((a, b) => b.href.length - a.href.length);
  return (
    <nav aria-label={label} className={cn('flex flex-col gap-0.5', className)}>
      {items.map((item) => (
        <Link
          key={item.href}
          href={item.href}
          aria-current={item === current ? 'page' : undefined}
          className={cn(
            'flex h-8 items-center gap-2.5 rounded-md px-2 font-medium whitespace-nowrap [&>svg]:size-4 [&>svg]:shrink-0',
            item === current ? 'bg-accent-soft text-link' : 'text-muted hover:bg-subtle hover:text-ink',
          )}
        >
          {item.icon}
          {item.label}
          {item.count ? (
            <Badge tone="accent" className="ml-auto">
              {item.count}
            </Badge>
          ) : null}
        </Link>
      ))}
    </nav>
  );
}

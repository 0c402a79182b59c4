import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { formatNumber } from '@/components/ui/format';
import { Link } from '@/components/ui/link';

interface ShareRowProps {
  label: string;
  count: number;
  /** The count that fills the row. */
  peak: number;
  href?: string;
  /** Set in a list of filters, which keeps the page where it is. */
  selected?: boolean;
}

/** A list item with a name and a count, over a bar for its share. */
export function ShareRow({ label, count, peak, href, selected }: ShareRowProps): ReactNode {
  const row = 'relative isolate flex h-7 items-center gap-3 rounded px-2 text-[13px]';
  const content = (
    <>
      <svg aria-hidden className="absolute inset-0 -z-10 size-full">
        <rect width={`${(count / Math.max(peak, 1)) * 100}%`} height="100%" rx={4} className="fill-accent-soft" />
      </svg>
      <span title={label} className="flex-1 truncate">
        {label}
      </span>{' '}
      <span className="text-muted tabular-nums">{formatNumber(count)}</span>
    </>
  );
  return (
    <li>
      {href ? (
        <Link
          href={href}
          scroll={selected === undefined}
          aria-current={selected || undefined}
          className={cn(
            row,
            'hover:bg-subtle hover:text-link',
            selected && 'font-medium text-link ring ring-link ring-inset',
          )}
        >
          {content}
        </Link>
      ) : (
        <div className={row}>{content}</div>
      )}
    </li>
  );
}

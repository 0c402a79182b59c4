import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';

/** Never prefetched: pages read the store, and opening some of them is audited. */
export function TextLink({ className, ...props }: ComponentProps<typeof Link>): ReactNode {
  return <Link prefetch={false} className={cn('link', className)} {...props} />;
}

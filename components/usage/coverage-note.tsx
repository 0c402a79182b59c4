import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/ui/time';

/** Says so when figures were counted from the newest records only. `olderHref` leads to the rest. */
export function CoverageNote({
  searchedTo,
  olderHref,
  className,
}: {
  searchedTo: string | null;
  olderHref?: string;
  className?: string;
}): ReactNode {
  if (searchedTo === null) return null;
  return (
    <p className={cn('text-xs text-warn', className)}>
      Counted back to <Time at={searchedTo} format="log" /> UTC only.{' '}
      {olderHref && <TextLink href={olderHref}>Count older requests</TextLink>}
    </p>
  );
}

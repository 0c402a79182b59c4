import { ChevronRight, ChevronsLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { LinkButton } from './button';
import { hrefWith, type SearchParams } from './href';

interface PagerProps {
  path: string;
  /** The page's own parameters, `cursor` among them. */
  params: SearchParams;
  nextCursor: string | null;
  labels?: { first: string; next: string };
}

export function Pager({
  path,
  params,
  nextCursor,
  labels = { first: 'First page', next: 'Next page' },
}: PagerProps): ReactNode {
  if (!params.cursor && !nextCursor) return null;
  return (
    <nav aria-label="Pages" className="flex justify-end gap-2">
      {params.cursor && (
        <LinkButton size="sm" href={hrefWith(path, { ...params, cursor: null })}>
          <ChevronsLeft />
          {labels.first}
        </LinkButton>
      )}
      {nextCursor && (
        <LinkButton size="sm" href={hrefWith(path, { ...params, cursor: nextCursor })}>
          {labels.next}
          <ChevronRight />
        </LinkButton>
      )}
    </nav>
  );
}

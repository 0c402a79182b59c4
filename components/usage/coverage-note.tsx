import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import { TextLink } from '@/components/ui/text-link';
import { Time } from '@/components/ui/time';

/** Says so when figures were counted from the newest records only. `allHref` counts the rest too. */
export function CoverageNote({ searchedTo, allHref }: { searchedTo: string | null; allHref?: string }): ReactNode {
  if (searchedTo === null) return null;
  return (
    <Notice
      tone="warn"
      className="py-2 text-[13px]"
      action={
        allHref && (
          <TextLink href={allHref} scroll={false}>
            Count them all
          </TextLink>
        )
      }
    >
      Only the requests since <Time at={searchedTo} /> are counted here.
    </Notice>
  );
}

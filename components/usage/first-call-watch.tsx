'use client';

import { type ReactNode, useState } from 'react';
import { Notice } from '@/components/ui/notice';
import { useRefresh } from '@/components/ui/use-refresh';

/** Re-reads the page while `waiting`, and says so when the wait is over. */
export function FirstCallWatch({ waiting }: { waiting: boolean }): ReactNode {
  const [waited] = useState(waiting);
  useRefresh(waiting);
  if (waiting || !waited) return null;
  return (
    <Notice tone="ok" role="status" title="Your first request has arrived">
      Every call is counted and logged here from now on.
    </Notice>
  );
}

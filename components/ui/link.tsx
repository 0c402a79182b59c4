'use client';

import NextLink, { useLinkStatus } from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import { LoadingBar } from './loading-bar';

function Progress(): ReactNode {
  return useLinkStatus().pending && <LoadingBar />;
}

/** Never prefetched: every page reads the store, and opening some of them is audited. */
export function Link({ children, ...props }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <Progress />
    </NextLink>
  );
}

'use client';

import type { ReactNode } from 'react';
import { Unavailable } from '@/components/ui/unavailable';

export default function PageError({ retry }: { retry: () => void }): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center p-4">
      <Unavailable retry={retry} />
    </main>
  );
}

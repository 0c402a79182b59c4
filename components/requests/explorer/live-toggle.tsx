'use client';

import { Pause, Radio } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Pulse } from '@/components/ui/pulse';
import { useRefresh } from '@/components/ui/use-refresh';
import { useFilters } from './use-filters';

/** The live tail. It pauses while a request is open, so that the rows do not move under the reader. */
export function LiveToggle(): ReactNode {
  const [live] = useQueryState('live');
  const [openId] = useQueryState('open');
  const { loading, change } = useFilters();
  useRefresh(live !== null && openId === null && !loading);
  return (
    <Button
      aria-pressed={live !== null}
      className="aria-pressed:border-ok/50 aria-pressed:bg-ok-soft aria-pressed:text-ok"
      onClick={() => change(live === null ? { live: 'true', to: '', exact: '' } : { live: '' })}
    >
      {live === null ? <Radio /> : openId === null ? <Pulse /> : <Pause />}
      Live tail{live !== null && openId !== null && ' (paused)'}
    </Button>
  );
}

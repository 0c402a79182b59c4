import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';

export function Freshness({ stale, hasDraws }: { stale: boolean; hasDraws: boolean }): ReactNode {
  if (stale) return <Badge tone="warn">Stale</Badge>;
  return hasDraws ? <Badge tone="ok">In service</Badge> : <Badge>No draws</Badge>;
}

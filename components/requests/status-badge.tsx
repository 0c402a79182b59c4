import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';

export function StatusBadge({ status }: { status: number }): ReactNode {
  return <Badge tone={status < 400 ? 'ok' : status === 429 ? 'warn' : 'danger'}>{status}</Badge>;
}

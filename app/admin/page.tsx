import type { ReactNode } from 'react';
import { actorWith } from '@/app/session';
import { Checklist } from '@/components/operator/checklist';
import { PageHeader } from '@/components/ui/page-header';
import { readProgress } from '@/lib/operator/progress';

export const metadata = { title: 'Overview' };

export default async function OverviewPage(): Promise<ReactNode> {
  const actor = await actorWith('instance:manage');
  return (
    <>
      <PageHeader title="Overview" />
      <Checklist progress={await readProgress(actor)} />
    </>
  );
}

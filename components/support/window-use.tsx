import type { ReactNode } from 'react';
import { Section } from '@/components/ui/card';
import { formatNumber } from '@/components/ui/format';
import { hrefWith } from '@/components/ui/href';
import { TopList } from '@/components/usage/top-list';
import { describeLimit } from '@/lib/meter/describe-limit';
import type { Evidence } from '@/lib/support/evidence';
import { formatTime } from '@/lib/time/format-time';
import { filterOfGroup, type Grouping, type UsageRow } from '@/lib/usage/groups';

export function WindowUseSection({ evidence: { window, workspace } }: { evidence: Evidence }): ReactNode {
  if (!window) return null;
  const { limit, measure, from, to, searched_to } = window;
  const list = (title: string, grouping: Grouping, rows: UsageRow[]): ReactNode => (
    <TopList
      title={title}
      rows={rows.filter((row) => row[measure] > 0)}
      measure={measure}
      hrefOf={({ group }) => {
        const filter = filterOfGroup(grouping, group);
        return workspace && filter ? hrefWith(`/w/${workspace.id}/requests`, { ...filter, from, to }) : undefined;
      }}
    />
  );
  const span = `${measure === 'counted' ? 'Quota spent' : 'Calls made'} from ${formatTime(searched_to ?? from, 'second')} up to this request`;
  return (
    <Section
      title="What used the window"
      description={`${formatNumber(limit.used)} of ${describeLimit(limit)}. ${span}${searched_to ? ', which is only the latest part of the window' : ''}:`}
    >
      <div className="grid gap-3 lg:grid-cols-3">
        {list('Keys', 'key', window.keys)}
        {list('Client addresses', 'client_ip', window.addresses)}
        {list('Endpoints', 'endpoint', window.endpoints)}
      </div>
    </Section>
  );
}

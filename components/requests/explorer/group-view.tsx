import type { ReactNode } from 'react';
import { Pager } from '@/components/ui/pager';
import { CoverageNote } from '@/components/usage/coverage-note';
import { groupUsage } from '@/lib/usage/group-usage';
import { filterOfGroup, type Grouping } from '@/lib/usage/groups';
import { GroupTable } from './group-table';
import type { Scope } from './log-view';
import { NoRequests } from './no-requests';

const PAGE_SIZE = 50;

export const GROUP_LABELS: Record<Grouping, string> = {
  endpoint: 'endpoint',
  status: 'status',
  key: 'key',
  client_ip: 'address',
  latency: 'latency',
  error_code: 'error',
  method: 'method',
  day: 'day',
};

/** The matching requests in groups, each of which opens its requests. */
export async function groupView({ person, workspaceId, view }: Scope): Promise<ReactNode> {
  const { path, params, cursor } = view;
  const page = await groupUsage(person, workspaceId, { ...params, ...view.applied, limit: PAGE_SIZE, cursor });
  if (page.data.length === 0) return <NoRequests view={view} searchedTo={page.searched_to} />;
  const grouping = params.group_by as Grouping;
  const rows = page.data.map((row) => {
    const filter = filterOfGroup(grouping, row.group);
    return { ...row, href: filter && view.href({ ...filter, group_by: null, sort: null }) };
  });
  const inOwnOrder = grouping === 'day' || grouping === 'latency';
  return (
    <>
      <GroupTable
        label={`Requests by ${GROUP_LABELS[grouping]}`}
        rows={rows}
        sort={params.sort ?? (inOwnOrder ? undefined : 'requests')}
      />
      <CoverageNote searchedTo={page.searched_to} />
      <Pager path={path} params={{ ...params, cursor }} nextCursor={page.next_cursor} />
    </>
  );
}

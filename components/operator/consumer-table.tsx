import type { ReactNode } from 'react';
import { EmptyState } from '@/components/ui/empty-state';
import { formatNumber } from '@/components/ui/format';
import { Table } from '@/components/ui/table';
import { TextLink } from '@/components/ui/text-link';
import { WorkspaceBadges } from '@/components/workspaces/workspace-badges';
import type { Consumer } from '@/lib/usage/consumers';

export function ConsumerTable({ consumers }: { consumers: Consumer[] }): ReactNode {
  return (
    <Table
      label="Top consumers"
      rows={consumers}
      rowKey={(row) => row.workspace_id}
      empty={<EmptyState title="No live requests" />}
      columns={[
        {
          header: 'Workspace',
          cell: (row) => (
            <div className="flex flex-wrap items-center gap-x-2">
              <TextLink href={`/admin/workspaces/${row.workspace_id}`} className="wrap-anywhere">
                {row.name}
              </TextLink>
              <WorkspaceBadges workspace={row} />
            </div>
          ),
        },
        { header: 'Quota spent', align: 'right', cell: (row) => formatNumber(row.counted) },
        { header: 'Limited', align: 'right', from: 'sm', cell: (row) => formatNumber(row.limited) },
        { header: 'Errors', align: 'right', from: 'sm', cell: (row) => formatNumber(row.errors) },
      ]}
    />
  );
}

import type { ComponentProps, ReactNode } from 'react';
import { TextLink } from '@/components/ui/text-link';
import { WorkspaceBadges } from '@/components/workspaces/workspace-badges';

type Row = ComponentProps<typeof WorkspaceBadges>['workspace'] & { workspace_id: string; name: string };

export function WorkspaceCell({ row }: { row: Row }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-2">
      <TextLink href={`/admin/workspaces/${row.workspace_id}`} className="wrap-anywhere">
        {row.name}
      </TextLink>
      <WorkspaceBadges workspace={row} />
    </div>
  );
}

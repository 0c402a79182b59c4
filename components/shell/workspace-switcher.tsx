import { Check, ChevronsUpDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Menu, MenuLink } from '@/components/ui/menu';
import type { WorkspaceName } from '@/lib/workspaces/own-workspaces';

interface WorkspaceSwitcherProps {
  title: string;
  currentId?: string;
  workspaces: WorkspaceName[];
}

/** With nowhere else to go, it is only the name. */
export function WorkspaceSwitcher({ title, currentId, workspaces }: WorkspaceSwitcherProps): ReactNode {
  if (workspaces.every(({ id }) => id === currentId)) {
    return (
      <p className="shrink-0 truncate rounded-md border bg-surface px-2.5 text-sm leading-8.5 font-medium">{title}</p>
    );
  }
  return (
    <Menu
      aria-label={`${title}: switch workspace`}
      className="h-9 w-full justify-between border-line px-2.5"
      trigger={
        <>
          <span className="truncate">{title}</span>
          <ChevronsUpDown className="text-muted" />
        </>
      }
    >
      {workspaces.map(({ id, name }) => (
        <MenuLink key={id} href={`/w/${id}`}>
          <span className="flex-1 truncate">{name}</span>
          {id === currentId && <Check />}
        </MenuLink>
      ))}
    </Menu>
  );
}

import {
  Building2,
  Gauge,
  KeySquare,
  Layers,
  Network,
  ReceiptText,
  Rss,
  ScrollText,
  Settings,
  Users,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { signOut } from '@/app/(auth)/actions';
import { actorWith } from '@/app/session';
import { AppShell } from '@/components/shell/app-shell';

const NAV = [
  { href: '/admin', label: 'Overview', icon: <Gauge /> },
  { href: '/admin/workspaces', label: 'Workspaces', icon: <Building2 /> },
  { href: '/admin/plans', label: 'Plans', icon: <Layers /> },
  { href: '/admin/statements', label: 'Statements', icon: <ReceiptText /> },
  { href: '/admin/feed', label: 'Feed', icon: <Rss /> },
  { href: '/admin/upstreams', label: 'Upstreams', icon: <Network /> },
  { href: '/admin/staff', label: 'Staff', icon: <Users /> },
  { href: '/admin/tokens', label: 'Admin tokens', icon: <KeySquare /> },
  { href: '/admin/audit', label: 'Audit log', icon: <ScrollText /> },
  { href: '/admin/settings', label: 'Settings', icon: <Settings /> },
];

/** A layout does not run again on every navigation, so each page checks access too. */
export default async function AdminLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <AppShell person={await actorWith('instance:manage')} title="Admin" nav={NAV} signOut={signOut}>
      {children}
    </AppShell>
  );
}

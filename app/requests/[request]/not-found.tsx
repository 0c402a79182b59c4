import type { ReactNode } from 'react';
import { RequestNotFound } from '@/components/requests/request-not-found';
import { CardShell } from '@/components/shell/card-shell';
import { LinkButton } from '@/components/ui/button';

export default function NotFound(): ReactNode {
  return (
    <CardShell title="Request not found">
      <RequestNotFound action={<LinkButton href="/">Go to the dashboard</LinkButton>} />
    </CardShell>
  );
}

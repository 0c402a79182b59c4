import type { ReactNode } from 'react';
import { CardShell } from '@/components/shell/card-shell';
import { LinkButton } from '@/components/ui/button';

export function SpentLink({ remedy }: { remedy: string }): ReactNode {
  return (
    <CardShell title="This link no longer works" description={`It has been used or has expired. ${remedy}`}>
      <LinkButton href="/sign-in">Go to sign-in</LinkButton>
    </CardShell>
  );
}

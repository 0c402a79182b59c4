'use client';

import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/ui/code-block';
import { SecretReveal } from '@/components/ui/secret-reveal';

export interface IssuedSecret {
  secret: string;
  /** What to do now. */
  next: string;
  curl?: string;
}

export function NewSecret({ data }: { data: IssuedSecret }): ReactNode {
  return (
    <>
      <SecretReveal label="Secret" secret={data.secret} />
      <p className="text-muted">{data.next}</p>
      {data.curl && <CodeBlock code={data.curl} label="Copy the command" />}
    </>
  );
}

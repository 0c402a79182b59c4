'use client';

import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/ui/code-block';
import { SecretReveal } from '@/components/ui/secret-reveal';
import { TextLink } from '@/components/ui/text-link';

export interface IssuedSecret {
  secret: string;
  /** What to do now. */
  next: string;
  curl?: string;
  link?: { href: string; label: string };
}

export function NewSecret({ data }: { data: IssuedSecret }): ReactNode {
  return (
    <>
      <SecretReveal label="Secret" secret={data.secret} />
      <p className="text-muted">
        {data.next}{' '}
        {data.link && (
          <TextLink href={data.link.href} target="_blank">
            {data.link.label}
          </TextLink>
        )}
      </p>
      {data.curl && <CodeBlock code={data.curl} label="Copy the command" />}
    </>
  );
}

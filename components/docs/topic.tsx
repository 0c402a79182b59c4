import type { ReactNode } from 'react';
import { Section } from '@/components/ui/card';

/** One topic of a guide. Its paragraphs, lists and inline code are set for reading. */
export function Topic({ id, title, children }: { id: string; title: string; children: ReactNode }): ReactNode {
  return (
    <Section
      id={id}
      title={title}
      className="max-w-3xl leading-6 [&_:is(p,li)>code]:rounded [&_:is(p,li)>code]:bg-subtle [&_:is(p,li)>code]:px-1 [&_:is(p,li)>code]:py-0.5 [&_li_.link]:underline [&_strong]:font-semibold [&>ul]:list-disc [&>ul]:space-y-2 [&>ul]:pl-5"
    >
      {children}
    </Section>
  );
}

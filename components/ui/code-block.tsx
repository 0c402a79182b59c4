import type { ReactNode } from 'react';
import { cn } from './cn';
import { CopyButton } from './copy-button';

/** `label` names the copy button: "Copy the command". */
export function CodeBlock({
  code,
  label = 'Copy',
  className,
}: {
  code: string;
  label?: string;
  className?: string;
}): ReactNode {
  return (
    <div className={cn('relative min-w-0 rounded-lg border bg-canvas text-left', className)}>
      <pre className="py-2.5 pr-11 pl-3 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap">{code}</pre>
      <CopyButton text={code} label={label} iconOnly className="absolute top-1.5 right-1.5" />
    </div>
  );
}

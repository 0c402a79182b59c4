import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';
import { Notice } from './notice';

/** A key, token or link that is shown only this once. `children` replaces the warning's text. */
export function SecretReveal({
  label,
  secret,
  children,
}: {
  label: string;
  secret: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-3">
      <div className="flex items-center gap-3 rounded-lg border bg-canvas p-3">
        <output aria-label={label} className="min-w-0 flex-1 font-mono text-[13px] break-all select-all">
          {secret}
        </output>
        <CopyButton text={secret} size="sm" />
      </div>
      <Notice tone="warn">{children ?? 'Copy it now and keep it safe. It will not be shown again.'}</Notice>
    </div>
  );
}

'use client';

import copy from 'copy-to-clipboard';
import { Check, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Button } from './button';
import type { ButtonStyle } from './button-style';

interface CopyButtonProps extends ButtonStyle {
  text: string;
  label?: string;
  /** Keeps the label for screen readers only. */
  iconOnly?: boolean;
}

export function CopyButton({ text, label = 'Copy', iconOnly, ...style }: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);

  return (
    <Button
      {...(iconOnly ? { variant: 'ghost', size: 'icon', title: label } : {})}
      {...style}
      onClick={async () => setCopied(await copy(text))}
    >
      {copied ? <Check className="text-ok" /> : <Copy />}
      <span aria-live="polite" className={iconOnly ? 'sr-only' : undefined}>
        {copied ? 'Copied' : label}
      </span>
    </Button>
  );
}

import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { Link } from './link';

export function TextLink({ className, ...props }: ComponentProps<typeof Link>): ReactNode {
  return <Link className={cn('link', className)} {...props} />;
}

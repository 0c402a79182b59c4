'use client';

import { LoaderCircle } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { buttonClass, type ButtonStyle } from './button-style';
import { cn } from './cn';
import { Link } from './link';
import { useHydrated } from './use-hydrated';

type ButtonProps = ComponentProps<'button'> & ButtonStyle & { pending?: boolean };

export function Button({ variant, size, className, disabled, pending, children, ...props }: ButtonProps): ReactNode {
  const hydrated = useHydrated();
  return (
    <button
      type="button"
      disabled={disabled || !hydrated}
      aria-disabled={pending || undefined}
      className={buttonClass({ variant, size, className: cn((disabled || pending) && 'opacity-60', className) })}
      {...props}
    >
      {pending && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

/** For a download or another route handler, use `<a className={buttonClass()}>`. */
export function LinkButton({
  variant,
  size,
  className,
  ...props
}: ComponentProps<typeof Link> & ButtonStyle): ReactNode {
  return <Link className={buttonClass({ variant, size, className })} {...props} />;
}

'use client';

import { DropdownMenu } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from './button';
import { Link } from './link';

const ITEM =
  'flex h-8 w-full cursor-pointer items-center gap-2 rounded-md px-2 text-left outline-none data-highlighted:bg-subtle [&_svg]:size-4 [&_svg]:shrink-0 [&_svg]:text-muted';

export function Menu({
  trigger,
  children,
  ...button
}: ComponentProps<typeof Button> & { trigger: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <Button {...button}>{trigger}</Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Content
        align="start"
        sideOffset={4}
        collisionPadding={8}
        className="z-50 max-h-(--radix-dropdown-menu-content-available-height) w-56 overflow-y-auto rounded-lg border bg-surface p-1 shadow-overlay outline-none"
      >
        {children}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

export function MenuLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Item asChild className={ITEM}>
      <Link href={href}>{children}</Link>
    </DropdownMenu.Item>
  );
}

export function MenuItem({ onSelect, children }: { onSelect: () => void; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Item className={ITEM} onSelect={() => onSelect()}>
      {children}
    </DropdownMenu.Item>
  );
}

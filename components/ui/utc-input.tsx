import type { ComponentProps, ReactNode } from 'react';
import { Input } from './field';

/** A date and time in UTC, whatever the browser's zone. `at` is an ISO time. Read it with `formTime`. */
export function UtcInput({ at, ...props }: ComponentProps<typeof Input> & { at?: string | null }): ReactNode {
  return (
    <Input
      type="datetime-local"
      max="9999-12-31T23:59"
      step={at && !at.endsWith(':00.000Z') ? 'any' : undefined}
      defaultValue={at?.replace(/(:00\.000)?Z$/, '')}
      {...props}
    />
  );
}

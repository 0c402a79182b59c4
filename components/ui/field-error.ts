import { createContext, use } from 'react';

export interface FieldError {
  name: string;
  message: string;
}

export const FieldErrorContext = createContext<FieldError | null>(null);

/** What the enclosing form's last answer said against the field of this name. */
export function useFieldError(name: string | undefined): string | undefined {
  const error = use(FieldErrorContext);
  return error && error.name === name ? error.message : undefined;
}

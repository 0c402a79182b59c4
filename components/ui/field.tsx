'use client';

import { ChevronDown } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { cn } from './cn';
import { useFieldError } from './field-error';

interface Labelled {
  label: ReactNode;
  hint?: ReactNode;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  name?: string;
  /** For the whole field, label included. */
  className?: string;
}

interface ControlProps {
  id: string;
  name?: string;
  'aria-invalid'?: true;
  'aria-describedby'?: string;
}

const CONTROL =
  'w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-base text-ink shadow-control placeholder:text-muted/80 focus-visible:outline-offset-[-1px] disabled:bg-subtle disabled:text-muted aria-invalid:border-danger sm:text-sm';

function useControl({ name, hint }: Pick<Labelled, 'name' | 'hint'>): { control: ControlProps; notes: ReactNode } {
  const id = useId();
  const error = useFieldError(name);
  const notes = (hint || error) && (
    <div id={`${id}-notes`} className="flex flex-col gap-0.5 text-[13px]">
      {error && (
        <p role="alert" className="text-danger first-letter:uppercase">
          {error}
        </p>
      )}
      {hint && <p className="text-muted">{hint}</p>}
    </div>
  );
  const control = { id, name, 'aria-describedby': notes ? `${id}-notes` : undefined };
  return { control: error ? { ...control, 'aria-invalid': true } : control, notes };
}

function Field(props: Labelled & { children: (control: ControlProps) => ReactNode }): ReactNode {
  const { control, notes } = useControl(props);
  return (
    <div className={cn('relative flex min-w-0 flex-col gap-1.5', props.className)}>
      <label htmlFor={control.id} className={cn('text-[13px] font-medium', props.hideLabel && 'sr-only')}>
        {props.label}
      </label>
      {props.children(control)}
      {notes}
    </div>
  );
}

export function Input({ label, hint, hideLabel, className, ...props }: Labelled & ComponentProps<'input'>): ReactNode {
  const file =
    'cursor-pointer pl-0 file:mr-2.5 file:h-full file:border-r file:border-line file:bg-subtle file:px-2.5 file:font-medium';
  return (
    <Field {...{ label, hint, hideLabel, className }} name={props.name}>
      {(control) => <input {...props} {...control} className={cn(CONTROL, 'h-8', props.type === 'file' && file)} />}
    </Field>
  );
}

export function Textarea({
  label,
  hint,
  hideLabel,
  className,
  mono,
  ...props
}: Labelled & ComponentProps<'textarea'> & { mono?: boolean }): ReactNode {
  return (
    <Field {...{ label, hint, hideLabel, className }} name={props.name}>
      {(control) => (
        <textarea rows={4} {...props} {...control} className={cn(CONTROL, 'py-1.5', mono && 'font-mono')} />
      )}
    </Field>
  );
}

/** The browser's own select; its children are `<option>`s. */
export function Select({
  label,
  hint,
  hideLabel,
  className,
  ...props
}: Labelled & ComponentProps<'select'>): ReactNode {
  return (
    <Field {...{ label, hint, hideLabel, className }} name={props.name}>
      {(control) => (
        <div className="relative">
          <select {...props} {...control} className={cn(CONTROL, 'h-8 appearance-none truncate pr-7')} />
          <ChevronDown className="pointer-events-none absolute top-2 right-2 size-4 text-muted" />
        </div>
      )}
    </Field>
  );
}

/** With `type="radio"` it is a radio button. */
export function Checkbox({
  label,
  hint,
  className,
  ...props
}: Omit<Labelled, 'hideLabel'> & ComponentProps<'input'>): ReactNode {
  const { control, notes } = useControl({ name: props.name, hint });
  return (
    <div className={cn('flex gap-2.5', className)}>
      <input type="checkbox" {...props} {...control} className="mt-0.5 size-4 shrink-0 accent-accent" />
      <div className="min-w-0">
        <label htmlFor={control.id} className="font-medium">
          {label}
        </label>
        {notes}
      </div>
    </div>
  );
}

'use client';

import { Check } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { Button } from './button';
import type { ButtonStyle } from './button-style';
import { cn } from './cn';
import { FieldErrorContext } from './field-error';
import { Notice } from './notice';
import { type FormAction, useAction } from './use-action';

export interface ActionFormProps<T> {
  action: FormAction<T>;
  /** The submit button's label. */
  submit: ReactNode;
  submitStyle?: ButtonStyle;
  /** Further buttons. A submit button's `name` and `value` reach the action. */
  buttons?: ReactNode;
  /** Shown beside the button once the action has succeeded. */
  success?: string;
  /** A client component that shows what the action answered. */
  result?: ComponentType<{ data: T }>;
  resetOnSuccess?: boolean;
  onSuccess?: (data: T) => void;
  className?: string;
  footerClassName?: string;
  children?: ReactNode;
}

/** A form for a server action. An error shows at the field that its `param` names, and what was typed stays. */
export function ActionForm<T>({ action, result: Result, ...props }: ActionFormProps<T>): ReactNode {
  const { submit, pending, done, fieldError, formError } = useAction(action, (data, form) => {
    if (props.resetOnSuccess) form.reset();
    props.onSuccess?.(data);
  });
  return (
    <form method="post" onSubmit={submit} className={cn('flex min-w-0 flex-col gap-4', props.className)}>
      <FieldErrorContext value={fieldError ?? null}>{props.children}</FieldErrorContext>
      {formError && (
        <Notice tone="danger" role="alert">
          {formError}
        </Notice>
      )}
      <div className={cn('flex flex-wrap items-center gap-2', props.footerClassName)}>
        <Button type="submit" variant="primary" pending={pending} {...props.submitStyle}>
          {props.submit}
        </Button>
        {props.buttons}
        {done && props.success && (
          <p role="status" className="flex items-center gap-1 text-[13px] text-ok">
            <Check className="size-3.5 shrink-0" />
            {props.success}
          </p>
        )}
      </div>
      {done && Result && <Result data={done.data} />}
    </form>
  );
}

/** One button that runs an action at once. */
export function ActionButton({
  action,
  success,
  children,
  ...style
}: ButtonStyle & { action: FormAction; success?: string; children: ReactNode }): ReactNode {
  return (
    <ActionForm
      action={action}
      submit={children}
      success={success}
      submitStyle={{ variant: 'secondary', ...style }}
      className="gap-2"
    />
  );
}

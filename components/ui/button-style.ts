import { cn } from './cn';

const VARIANTS = {
  primary: 'bg-accent text-on-accent shadow-control hover:bg-accent-hover',
  secondary: 'border border-line-strong bg-surface text-ink shadow-control hover:bg-subtle',
  danger: 'border border-line-strong bg-surface text-danger shadow-control hover:bg-danger-soft',
  ghost: 'text-muted hover:bg-subtle hover:text-ink',
};

const SIZES = { md: 'h-8 px-3 text-sm', sm: 'h-7 px-2 text-[13px]', icon: 'size-7' };

export interface ButtonStyle {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

export function buttonClass({ variant = 'secondary', size = 'md', className }: ButtonStyle = {}): string {
  return cn(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap motion-safe:transition-colors [&_svg]:size-3.5 [&_svg]:shrink-0',
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

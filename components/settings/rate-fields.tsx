import type { ReactNode } from 'react';
import { Input } from '@/components/ui/field';

interface RateFieldsProps {
  name: string;
  label: string;
  hint: string;
  rate: { limit: number; seconds: number };
}

export function RateFields({ name, label, hint, rate }: RateFieldsProps): ReactNode {
  return (
    <div
      role="group"
      aria-label={label}
      className="flex flex-wrap items-center justify-between gap-x-6 gap-y-1.5 text-[13px]"
    >
      <div>
        <p className="font-medium">{label}</p>
        <p className="text-muted">{hint}</p>
      </div>
      <div className="flex items-baseline gap-2 text-muted">
        <Input
          hideLabel
          label="Requests"
          name={`${name}.limit`}
          type="number"
          min={1}
          required
          defaultValue={rate.limit}
          className="w-28"
        />
        per
        <Input
          hideLabel
          label="Seconds"
          name={`${name}.seconds`}
          type="number"
          min={1}
          max={3600}
          required
          defaultValue={rate.seconds}
          className="w-20"
        />
        seconds
      </div>
    </div>
  );
}

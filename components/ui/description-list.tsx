import type { ReactNode } from 'react';

export interface Description {
  label: string;
  value: ReactNode;
}

/** An item whose value is null, undefined or false is left out. */
export function DescriptionList({ items }: { items: Description[] }): ReactNode {
  return (
    <dl className="grid grid-cols-[minmax(6rem,max-content)_minmax(0,1fr)] items-baseline gap-x-6 gap-y-2 text-[13px]">
      {items
        .filter(({ value }) => value != null && value !== false)
        .map(({ label, value }) => (
          <div key={label} className="contents">
            <dt className="max-w-[40vw] text-muted">{label}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

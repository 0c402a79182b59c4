import type { ReactNode } from 'react';

export interface Stat {
  label: string;
  value: ReactNode;
  note?: ReactNode;
}

/** A row of headline figures. */
export function Stats({ items }: { items: Stat[] }): ReactNode {
  return (
    <dl className="grid grid-cols-2 overflow-hidden rounded-lg border md:auto-cols-fr md:grid-flow-col md:grid-cols-none">
      {items.map(({ label, value, note }) => (
        <div key={label} className="-mt-px -ml-px min-w-0 border-t border-l px-4 py-3 max-md:last:odd:col-span-2">
          <dt className="text-[13px] text-muted">{label}</dt>
          <dd className="mt-0.5 text-xl font-semibold tracking-tight tabular-nums">{value}</dd>
          {note && <dd className="mt-0.5 text-xs text-muted">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}

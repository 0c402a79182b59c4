import type { ReactNode } from 'react';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { Draw } from '@/lib/feed/schemas';
import { Balls } from './balls';

export function DrawDate({ draw }: { draw: Draw }): ReactNode {
  return (
    <>
      <Time at={draw.date} format="date" />
      {draw.label && <span className="wrap-anywhere text-muted"> ·&nbsp;{draw.label}</span>}
    </>
  );
}

export function DrawTable({ label, draws, empty }: { label: string; draws: Draw[]; empty?: ReactNode }): ReactNode {
  return (
    <Table
      label={label}
      rows={draws}
      rowKey={(_draw, index) => index}
      empty={empty}
      columns={[
        { header: 'Draw', className: 'sm:w-56', cell: (draw) => <DrawDate draw={draw} /> },
        { header: 'Numbers', cell: (draw) => <Balls draw={draw} /> },
      ]}
    />
  );
}

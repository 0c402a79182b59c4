import type { ReactNode } from 'react';
import { DescriptionList } from '@/components/ui/description-list';
import type { Columns } from '@/lib/feed/import/options';
import { PARTS } from '@/lib/feed/import/terms';
import { DATE_ORDER_TITLES, PART_TITLES } from './titles';

export function RememberedColumns({ columns }: { columns: Columns }): ReactNode {
  return (
    <DescriptionList
      items={[
        ...PARTS.map((part) => ({ label: PART_TITLES[part], value: columns[part]?.replaceAll(',', ', ') })),
        { label: 'Label for all rows', value: columns.label_value },
        { label: 'Date order', value: DATE_ORDER_TITLES[columns.date_order ?? ''] },
        { label: 'Encoding', value: columns.encoding },
      ]}
    />
  );
}

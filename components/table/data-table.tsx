'use client';

import { type ColumnDef, type RowData, rowSortingFeature, tableFeatures, useTable } from '@tanstack/react-table';
import { ArrowDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { type CellStyle, TableFrame, Td, Th } from '@/components/ui/table';

const features = tableFeatures({ rowSortingFeature, columnMeta: {} as CellStyle });
export type Features = typeof features;

interface DataTableProps<Row extends RowData> {
  label: string;
  columns: ColumnDef<Features, Row>[];
  rows: Row[];
  rowId: (row: Row) => string;
  rowClass?: (row: Row) => string;
  /** The server sorts, largest first, by the column of this id. */
  sort?: { by: string | undefined; onChange: (columnId: string) => void };
}

/** A dense table. A link with `after:absolute after:inset-0` in one cell makes its whole row a target. */
export function DataTable<Row extends RowData>({
  label,
  columns,
  rows,
  rowId,
  rowClass,
  sort,
}: DataTableProps<Row>): ReactNode {
  const table = useTable({
    features,
    columns,
    data: rows,
    getRowId: rowId,
    manualSorting: true,
    enableSorting: sort !== undefined,
    state: { sorting: sort?.by ? [{ id: sort.by, desc: true }] : [] },
  });
  return (
    <TableFrame label={label}>
      <thead>
        <tr>
          {table.getLeafHeaders().map((header) => {
            const { column } = header;
            const title = <table.FlexRender header={header} />;
            const sorted = column.getIsSorted();
            return (
              <Th key={header.id} {...column.columnDef.meta} aria-sort={sorted ? 'descending' : undefined}>
                {column.getCanSort() ? (
                  <Button
                    variant="ghost"
                    size="sm"
                    className={cn('-mx-1.5 gap-0.5 px-1.5 text-xs', sorted && 'text-ink')}
                    onClick={() => sort?.onChange(column.id)}
                  >
                    {sorted && <ArrowDown />}
                    {title}
                  </Button>
                ) : (
                  title
                )}
              </Th>
            );
          })}
        </tr>
      </thead>
      <tbody>
        {table.getRowModel().rows.map((row) => (
          <tr key={row.id} className={cn('relative hover:bg-canvas', rowClass?.(row.original))}>
            {row.getAllCells().map((cell) => {
              const style = cell.column.columnDef.meta;
              return (
                <Td key={cell.id} {...style} className={cn('py-1.5 whitespace-nowrap', style?.className)}>
                  <table.FlexRender cell={cell} />
                </Td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </TableFrame>
  );
}

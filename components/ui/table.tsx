import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';

export interface CellStyle {
  /** `right` is for figures and a row's buttons. */
  align?: 'right';
  /** Leaves the column out on screens narrower than this. */
  from?: keyof typeof SHOWN_FROM;
  className?: string;
}

export interface Column<Row> extends CellStyle {
  header: string;
  hideHeader?: boolean;
  cell: (row: Row) => ReactNode;
}

const SHOWN_FROM = { sm: 'max-sm:hidden', md: 'max-md:hidden', lg: 'max-lg:hidden', xl: 'max-xl:hidden' };

function cellClass({ align, from }: CellStyle): string {
  return cn('px-3 first:pl-4 last:pr-4', align ? 'text-right tabular-nums' : 'text-left', from && SHOWN_FROM[from]);
}

/** A table too wide for the screen scrolls inside its frame. */
export function TableFrame({
  label,
  className,
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="relative min-w-0 overflow-x-auto rounded-lg border">
      <table aria-label={label} className={cn('w-full text-[13px]', className)}>
        {children}
      </table>
    </div>
  );
}

export function Th({ align, from, className, ...props }: Omit<ComponentProps<'th'>, 'align'> & CellStyle): ReactNode {
  const look = 'h-9 bg-canvas text-xs font-medium whitespace-nowrap text-muted';
  return <th scope="col" className={cn(cellClass({ align, from }), look, className)} {...props} />;
}

export function Td({ align, from, className, ...props }: Omit<ComponentProps<'td'>, 'align'> & CellStyle): ReactNode {
  return <td className={cn(cellClass({ align, from }), 'border-t py-2.5', className)} {...props} />;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row, index: number) => string | number;
  /** Shown in place of a table with no rows. */
  empty?: ReactNode;
}

export function Table<Row>({ label, columns, rows, rowKey, empty }: TableProps<Row>): ReactNode {
  if (rows.length === 0 && empty) return empty;
  return (
    <TableFrame label={label}>
      <thead>
        <tr>
          {columns.map(({ header, hideHeader, align, from }) => (
            <Th key={header} align={align} from={from}>
              <span className={cn(hideHeader && 'sr-only')}>{header}</span>
            </Th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={rowKey(row, index)} className="relative has-[a]:hover:bg-canvas">
            {columns.map(({ header, cell, align, from, className }) => (
              <Td key={header} {...{ align, from, className }}>
                {cell(row)}
              </Td>
            ))}
          </tr>
        ))}
      </tbody>
    </TableFrame>
  );
}

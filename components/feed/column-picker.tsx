import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Select } from '@/components/ui/field';
import { TableFrame, Td, Th } from '@/components/ui/table';
import type { Columns, FileHead } from '@/lib/feed/import/options';
import { type Part, PARTS } from '@/lib/feed/import/terms';
import { PART_TITLES } from './titles';

interface ColumnPickerProps {
  head: FileHead;
  onChange(changes: Columns, head: FileHead): void;
}

/** The file's first rows, with what each column is read as. */
export function ColumnPicker({ head, onChange }: ColumnPickerProps): ReactNode {
  function assign(index: number, part: Part | null): void {
    const parts = head.names.map((_name, at) => (at === index ? part : (head.parts?.[at] ?? null)));
    const changes: Columns = part === 'label' ? { label_value: undefined } : {};
    for (const changed of PARTS.filter((each) => each === part || each === head.parts?.[index])) {
      const positions = parts.flatMap((each, at) => (each === changed ? [at + 1] : []));
      changes[changed] = positions.join() || (changed === 'bonus' || changed === 'label' ? 'none' : undefined);
    }
    onChange(changes, { ...head, parts });
  }

  return (
    <TableFrame label="First rows of the file">
      <thead>
        <tr>
          {head.names.map((name, index) => (
            <Th key={index} className="py-2 align-bottom">
              <Select
                label={name || `Column ${index + 1}`}
                className="min-w-26"
                value={head.parts?.[index] ?? ''}
                onChange={({ target }) => assign(index, PARTS.find((part) => part === target.value) ?? null)}
              >
                <option value="">Ignore</option>
                {PARTS.map((part) => (
                  <option key={part} value={part}>
                    {PART_TITLES[part]}
                  </option>
                ))}
              </Select>
            </Th>
          ))}
        </tr>
      </thead>
      <tbody>
        {head.rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, index) => (
              <Td
                key={index}
                className={cn('py-1.5 whitespace-nowrap tabular-nums', !head.parts?.[index] && 'text-muted')}
              >
                {cell}
              </Td>
            ))}
          </tr>
        ))}
      </tbody>
    </TableFrame>
  );
}

import type { ReactNode } from 'react';
import { Input, Select } from '@/components/ui/field';
import type { Columns } from '@/lib/feed/import/options';
import { DATE_ORDER_TITLES } from './titles';

export function ReadingOptions({
  columns,
  onChange,
}: {
  columns: Columns;
  onChange(changes: Columns): void;
}): ReactNode {
  function changeLabel(typed: string): void {
    if (typed !== (columns.label_value ?? ''))
      onChange(typed ? { label_value: typed, label: 'none' } : { label_value: undefined });
  }

  return (
    <div className="grid gap-4 sm:grid-cols-3">
      <Select
        label="Date order"
        value={columns.date_order ?? ''}
        onChange={({ target }) => onChange({ date_order: (target.value || undefined) as Columns['date_order'] })}
      >
        <option value="">As the dates show</option>
        {Object.entries(DATE_ORDER_TITLES).map(([order, title]) => (
          <option key={order} value={order}>
            {title}
          </option>
        ))}
      </Select>
      <Input
        key={columns.label_value}
        label="One label for all rows"
        placeholder="Such as evening"
        defaultValue={columns.label_value}
        onBlur={({ target }) => changeLabel(target.value.trim())}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
      />
      <Select
        label="Encoding"
        value={columns.encoding ?? 'utf-8'}
        onChange={({ target }) => onChange({ encoding: target.value })}
      >
        <option value="utf-8">UTF-8</option>
        <option value="windows-1252">Western (Latin-1)</option>
        <option value="windows-1250">Central European</option>
        <option value="windows-1251">Cyrillic</option>
      </Select>
    </div>
  );
}

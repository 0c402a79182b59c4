'use client';

import { type ReactNode, useState } from 'react';
import { Checkbox, Select } from '@/components/ui/field';

/** `offered` are the scopes that operations ask for now. The key's others are listed too, so that saving keeps them. */
export function ScopeFields({ scopes, offered }: { scopes: string[]; offered: string[] }): ReactNode {
  const [all, setAll] = useState(scopes.includes('*'));
  const choices = [...new Set([...offered, ...scopes])].filter((scope) => scope !== '*');
  return (
    <div className="flex flex-col gap-2">
      <Select
        label="Scopes"
        name={all ? 'scopes' : undefined}
        value={all ? '*' : ''}
        onChange={(event) => setAll(event.target.value === '*')}
      >
        <option value="*">Every operation, now and later</option>
        <option value="">Only the scopes that I choose</option>
      </Select>
      {!all && (
        <div
          role="group"
          aria-label="Chosen scopes"
          className="grid max-h-44 gap-2 overflow-y-auto rounded-lg border bg-canvas p-3 sm:grid-cols-2"
        >
          {choices.length === 0 && <p className="text-muted">No operation asks for a scope yet.</p>}
          {choices.map((scope) => (
            <Checkbox
              key={scope}
              label={<code>{scope}</code>}
              name="scopes"
              value={scope}
              defaultChecked={scopes.includes(scope)}
            />
          ))}
        </div>
      )}
    </div>
  );
}

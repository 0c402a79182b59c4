'use client';

import { type ReactNode, useState } from 'react';
import { Input } from '@/components/ui/field';

const MAX_SLUG_LENGTH = 64;

function slugOf(name: string): string {
  const unaccented = name.normalize('NFKD').replace(/\p{M}/gu, '');
  return (unaccented.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-').slice(0, MAX_SLUG_LENGTH);
}

/** The slug follows the name until someone types in it. */
export function NameAndSlug(): ReactNode {
  const [name, setName] = useState('');
  const [typedSlug, setTypedSlug] = useState<string>();
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Input
        label="Name"
        name="name"
        required
        maxLength={80}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <Input
        label="Slug"
        name="slug"
        required
        maxLength={MAX_SLUG_LENGTH}
        hint="Names it in the API. It cannot be changed."
        value={typedSlug ?? slugOf(name)}
        onChange={({ target }) => setTypedSlug(target.value)}
      />
    </div>
  );
}

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button-style';

export function CsvLink({ href }: { href: string }): ReactNode {
  return (
    <a href={href} className={buttonClass()}>
      <Download />
      Download CSV
    </a>
  );
}

import type { ReactNode } from 'react';
import { RequestNotFound } from '@/components/requests/request-not-found';
import { PageHeader } from '@/components/ui/page-header';

export default function NotFound(): ReactNode {
  return (
    <>
      <PageHeader title="Request not found" />
      <RequestNotFound />
    </>
  );
}

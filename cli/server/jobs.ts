import { abandonedEditionsJob } from '@/lib/feed/editions';
import { outboxJobs } from '@/lib/notify/deliver';
import { pruneLedger } from '@/lib/meter/prune';
import type { Job } from '@/lib/store/jobs';

/** The periodic jobs. One instance at a time runs them. */
export function jobs(): Job[] {
  return [pruneLedger, abandonedEditionsJob, ...outboxJobs];
}

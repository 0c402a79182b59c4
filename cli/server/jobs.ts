import { abandonedEditionsJob } from '@/lib/feed/editions';
import { outboxJobs } from '@/lib/notify/deliver';
import type { Job } from '@/lib/store/jobs';

/** The periodic jobs. One instance at a time runs them. */
export function jobs(): Job[] {
  return [abandonedEditionsJob, ...outboxJobs];
}

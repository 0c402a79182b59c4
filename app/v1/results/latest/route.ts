import { feedHandler } from '@/lib/api/feed-handler';
import { latestResults } from '@/lib/feed/results';

export const GET = feedHandler(latestResults);

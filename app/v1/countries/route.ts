import { feedHandler } from '@/lib/api/feed-handler';
import { countryCatalog } from '@/lib/feed/results';

export const GET = feedHandler(countryCatalog);

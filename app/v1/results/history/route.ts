import { feedHandler } from '@/lib/api/feed-handler';
import { resultHistory } from '@/lib/feed/history';

export const GET = feedHandler(resultHistory);

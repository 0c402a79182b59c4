import { feedHandler } from '@/lib/api/feed-handler';
import { gameCatalog } from '@/lib/feed/results';

export const GET = feedHandler(gameCatalog);

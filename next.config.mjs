/** @type {import('next').NextConfig} */
export default {
  poweredByHeader: false,
  devIndicators: false,
  // Otherwise the development server writes files of its own into the checkout.
  agentRules: false,
  images: { unoptimized: true },
  // Otherwise the server caches static routes inside the installed package, and it may write only to DATA_DIR.
  experimental: { isrFlushToDisk: false },
  // `npm run typecheck` checks types; repeating that here would only slow the first start.
  typescript: { ignoreBuildErrors: true },
};

/** @type {import('next').NextConfig} */
export default {
  poweredByHeader: false,
  devIndicators: false,
  // Otherwise the development server writes files of its own into the checkout.
  agentRules: false,
  images: { unoptimized: true },
  // `npm run typecheck` checks types; repeating that here would only slow the first start.
  typescript: { ignoreBuildErrors: true },
};

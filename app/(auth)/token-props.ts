/** The props of a page whose path ends in a one-time link's token. */
export interface TokenProps {
  params: Promise<{ token: string }>;
}

export const scopesText = (scopes: string[]): string =>
  scopes.includes('*') ? 'Every operation' : scopes.join(', ') || 'None';

/** The JSON text of an object whose members are JSON text already. Undefined members are left out. */
export function objectText(members: Record<string, string | undefined>): string {
  const present = Object.entries(members).filter(([, text]) => text !== undefined);
  return `{${present.map(([name, text]) => `${JSON.stringify(name)}:${text}`).join(',')}}`;
}

/** Turns each member into JSON text, for `objectText`. */
export function memberTexts(value: object): Record<string, string | undefined> {
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, JSON.stringify(member)]));
}

const MOST = 2000;
const LONGEST = 200;

/** A pure function of a short text, such as a header's name, that answers a text which it has seen from memory. */
export function remembering<Value extends NonNullable<unknown>>(
  compute: (text: string) => Value,
): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    let value = known.get(text);
    if (value !== undefined) return value;
    value = compute(text);
    if (known.size === MOST) known.clear();
    if (text.length <= LONGEST) known.set(text, value);
    return value;
  };
}

const sortKeys = new Map<string, string>();

function sortKey(name: string): string {
  let key = sortKeys.get(name);
  if (key === undefined) {
    key = name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, "0"));
    sortKeys.set(name, key);
  }
  return key;
}

/** Orders names as people do: sntrup761 before sntrup1013. Intl.Collator is slow to start. */
export function byName(a: string, b: string): number {
  const [first, second] = [sortKey(a), sortKey(b)];
  return first < second ? -1 : first > second ? 1 : 0;
}

export function distinct(names: Iterable<string>): string[] {
  return [...new Set(names)].sort(byName);
}

export function groupBy<Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => string,
): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Whether the text holds every word of the query, in any case and order. */
export function matches(text: string, query: string): boolean {
  const lower = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

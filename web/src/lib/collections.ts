/** Orders names as people do: sntrup761 before sntrup1013. */
export const byName = new Intl.Collator("en", { numeric: true }).compare;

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

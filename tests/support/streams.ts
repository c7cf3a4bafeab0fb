/** `Array.fromAsync`, which Node 20 lacks. A polyfill would hide a use of it in src. */
export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

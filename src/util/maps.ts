/** Returns the map's value for a key, after storing what `make` returns if there is none. */
export function getOrInsert<Key, Value>(map: Map<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, value = make());
  return value;
}

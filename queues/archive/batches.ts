/** Groups values until their weights add up to `limit`, so that no script keeps Redis from other work for long. */
export async function* inBatches<Value>(
  values: AsyncIterable<Value> | Iterable<Value>,
  limit: number,
  weigh: (value: Value) => number = () => 1,
): AsyncGenerator<Value[]> {
  let batch: Value[] = [];
  let weight = 0;
  for await (const value of values) {
    batch.push(value);
    weight += weigh(value);
    if (weight < limit) continue;
    yield batch;
    [batch, weight] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** Leaves out the fields that have no value. */
export function withoutUndefined<Fields extends object>(fields: Fields): Fields {
  const defined = {} as Fields;
  for (const name in fields) if (fields[name] !== undefined) defined[name] = fields[name];
  return defined;
}

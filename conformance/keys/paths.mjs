// The keys in a schema or in a sample, each as a list of names.

/** For a JSON Schema, or anything that nests by `properties`. */
export function keysInSchema(schema, definitions = {}) {
  const { properties } = definitions[schema.$ref?.split('/').at(-1)] ?? schema;
  if (!properties) return [[]];
  return Object.entries(properties).flatMap(([name, member]) =>
    keysInSchema(member, definitions).map((rest) => [name, ...rest]),
  );
}

export function keysInSample(value) {
  const isTable = typeof value === 'object' && value !== null && !Array.isArray(value);
  const members = isTable ? Object.entries(value) : [];
  if (members.length === 0) return [[]];
  return members.flatMap(([name, member]) => keysInSample(member).map((rest) => [name, ...rest]));
}

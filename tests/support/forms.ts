// Every list that `toolsFor` can give, and ways to look into one whatever its provider.
export const PROVIDERS = ["portable", "anthropic", "openai", "openai-responses", "gemini"];

export const FORMS = PROVIDERS.flatMap((provider) =>
  (/^(anthropic|openai)/.test(provider) ? [false, true] : [false]).flatMap((strict) =>
    [false, true].flatMap((lean) => [false, true].map((write) => ({ provider, strict, lean, write })))
  )
);

export function partsOf(tool) {
  const { name, description, strict, input_schema, parameters, parametersJsonSchema } = tool.function ?? tool;
  const schema = input_schema ?? parameters ?? parametersJsonSchema ?? { type: "object", properties: {} };
  return { name, description, strict, schema };
}

/** A schema, and all those inside it. */
export function schemasIn(schema) {
  const inner = [
    ...Object.values(schema.properties ?? {}),
    ...schema.anyOf ?? [],
    ...schema.items ? [schema.items] : [],
  ];
  return [schema, ...inner.flatMap(schemasIn)];
}

export function optionalIn(schema): string[] {
  return schemasIn(schema).flatMap(({ properties = {}, required = [] }) =>
    Object.keys(properties).filter((name) => !required.includes(name))
  );
}

// The field types that requests are made of. Each message says what was wanted; validate.ts adds what came.
import * as v from "valibot";

export function described<Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>> {
  return v.pipe(schema, v.description(description));
}

export function optional<Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.OptionalSchema<v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>>, undefined> {
  return v.optional(described(schema, description));
}

export function text(): v.GenericSchema<string> {
  return v.string("a string");
}

export function texts(): v.GenericSchema<string | string[]> {
  const wanted = "a string or an array of strings";
  return v.union([v.string(wanted), v.array(v.string(wanted), wanted)], wanted);
}

/** As `texts`, in a language such as regex or glob. One string can say several things, so a model is offered that. */
export function expressions(): v.GenericSchema<string | string[]> {
  return Object.assign(texts(), { isExpression: true });
}

export function flag(): v.GenericSchema<boolean> {
  return v.boolean("true or false");
}

export function whole(min = 0, max?: number): v.GenericSchema<number> {
  const wanted = `a whole number ${max === undefined ? `of ${min} or more` : `from ${min} to ${max}`}`;
  const atLeast = v.pipe(v.number(wanted), v.integer(wanted), v.minValue(min, wanted));
  return max === undefined ? atLeast : v.pipe(atLeast, v.maxValue(max, wanted));
}

export function oneOf<const Choices extends string[]>(...choices: Choices): v.GenericSchema<Choices[number]> {
  return v.picklist(choices, `one of ${choices.map((choice) => `"${choice}"`).join(", ")}`);
}

/** A field that takes a string or an array, as an array. Empty strings mean nothing. */
export function listOf(value: string | string[] | undefined): string[] {
  return [value ?? []].flat().filter((each) => each !== "");
}

/** The session gives a request with this field a context over that revision. */
export const REV_FIELD = optional(text(), "A git revision to look at in place of the working tree.");

export const ENCODING_FIELD = optional(text(), "E.g. latin1 or shift_jis.");

/** A file's tag, as its anchor gives it. */
export function tag({ orEmpty = false } = {}): v.GenericSchema<string> {
  const form = orEmpty ? /^(#?[0-9A-Fa-f]{4})?$/ : /^#?[0-9A-Fa-f]{4}$/;
  return v.pipe(text(), v.regex(form, "a tag of four hex digits, as after the # of a header"));
}

/** A field that is accepted but left out of the schemas for models, whose providers limit the number of fields. */
export function unlisted<Field extends v.GenericSchema>(field: Field): Field {
  return { ...field, isUnlisted: true };
}

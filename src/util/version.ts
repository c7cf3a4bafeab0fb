/** A test holds this equal to the versions in deno.json and package.json. */
export const VERSION = "0.1.0";

/** A test holds this equal to the versions in deno.json and package.json. */
export const VERSION = "0.1.0";

/**
 * Tells whether two copies of the code may work together. JSR publishes a version only once. The npm package can be
 * made from any commit, so its build adds a hash of the source here.
 */
export const BUILD: string = VERSION;

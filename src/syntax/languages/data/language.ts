// Formats of data, whose definitions are their keys.
export { JSON_KEYS, TOML_KEYS } from "./keys.ts";
export { YAML_KEYS } from "./yaml.ts";

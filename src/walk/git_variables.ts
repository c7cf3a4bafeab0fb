// The part of the environment that affects which files a walk ignores, so that one process can walk for another.
import { variables } from "../platform/environment.ts";
import { settingsOfEnvironment } from "./git_config.ts";
import { SETTINGS_KEYS } from "./git_layout.ts";

const NAMES = ["HOME", "USERPROFILE", "XDG_CONFIG_HOME", "PWD"]
  .concat(["NOSYSTEM", "SYSTEM", "GLOBAL"].map((name) => `GIT_CONFIG_${name}`));
const NUMBERED = /^GIT_CONFIG_(COUNT|(KEY|VALUE)_\d+)$/;
/** With these goes what a walk reads. Other settings are left behind, since they often hold a token. */
const INCLUDE_KEYS = /^(include(if\.[^]*)?\.path|remote\.[^]*\.url)$/;

export function gitVariables(): Record<string, string> {
  const all = variables();
  const settings = settingsOfEnvironment().filter(({ key }) => SETTINGS_KEYS.test(key) || INCLUDE_KEYS.test(key));
  return Object.fromEntries([
    ...NAMES.flatMap((name) => all[name] === undefined ? [] : [[name, all[name]]]),
    ["GIT_CONFIG_COUNT", String(settings.length)],
    ...settings.flatMap(({ key, value }, at) => [[`GIT_CONFIG_KEY_${at}`, key], [`GIT_CONFIG_VALUE_${at}`, value]]),
  ]);
}

/** Puts another process's `gitVariables` in the place of this one's. */
export function adoptGitVariables(given: Record<string, string>): void {
  const all = variables();
  for (const name of new Set([...Object.keys(gitVariables()), ...Object.keys(given)])) {
    if (!NAMES.includes(name) && !NUMBERED.test(name)) continue;
    if (!Object.hasOwn(given, name)) delete all[name];
    else if (all[name] !== given[name]) all[name] = given[name];
  }
}

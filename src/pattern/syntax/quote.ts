const SPECIAL = /[\\.+*?()|[\]{}^$]/g;

/** The regex that matches just this text. */
export function escapeRegex(text: string): string {
  return text.replace(SPECIAL, "\\$&");
}

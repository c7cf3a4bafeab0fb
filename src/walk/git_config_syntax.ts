// The syntax of git's configuration files. Where git would refuse the file, only the faulty line is skipped:
// a slip in a setting that a search has no use for must not stop it.

export interface Setting {
  /** `section.name` or `section.subsection.name`. Only a subsection keeps its capitals. */
  key: string;
  /** A name that stands alone has none. */
  value: string | undefined;
}

const BLANKS = /[ \t\r\n]*/y;
const HEADER = /\[([a-z\d.-]*)(?:[ \t\r]+"([^"\\\n]*(?:\\[^\n][^"\\\n]*)*)")?\]/iy;
const NAME = /([a-z][a-z\d-]*)[ \t]*(=|\n)/iy;
const VALUE_PIECE = /[^"\\#; \t\r\n]+|\\?[^]/y;
const ESCAPES: Record<string, string | undefined> = { "\n": "", n: "\n", t: "\t", b: "\b", '"': '"', "\\": "\\" };

class Reader {
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    // The second line end is for a last line that asks to be continued.
    this.#text = `${text.replaceAll("\r\n", "\n")}\n\n`;
  }

  get next(): string | undefined {
    return this.#text[this.#at];
  }

  take(sticky: RegExp): string[] | undefined {
    sticky.lastIndex = this.#at;
    const match = sticky.exec(this.#text);
    if (match) this.#at = sticky.lastIndex;
    return match ?? undefined;
  }

  /** Stops before the line's end. */
  skipLine(): void {
    this.#at = this.#text.indexOf("\n", this.#at);
  }
}

/** The text has no BOM. */
export function parseConfig(text: string): Setting[] {
  const reader = new Reader(text);
  const settings: Setting[] = [];
  let section: string | undefined;
  for (reader.take(BLANKS); reader.next !== undefined; reader.take(BLANKS)) {
    if (reader.next === "[") {
      section = readSection(reader);
      continue;
    }
    const setting = readSetting(reader);
    if (!setting) reader.skipLine();
    else if (section) settings.push({ key: `${section}.${setting.key}`, value: setting.value });
  }
  return settings;
}

function readSection(reader: Reader): string | undefined {
  const [header, name, subsection] = reader.take(HEADER) ?? [];
  if (header) return name.toLowerCase() + (subsection === undefined ? "" : `.${subsection.replace(/\\([^])/g, "$1")}`);
  reader.skipLine();
  return undefined;
}

/** Returns undefined for a comment or a fault. */
function readSetting(reader: Reader): Setting | undefined {
  const [, name, sign] = reader.take(NAME) ?? [];
  if (!name) return undefined;
  const key = name.toLowerCase();
  if (sign !== "=") return { key, value: undefined };
  const value = readValue(reader);
  return value === undefined ? undefined : { key, value };
}

function readValue(reader: Reader): string | undefined {
  let value = "";
  let blanks = "";
  let isQuoted = false;
  let isWellFormed = true;
  while (reader.next !== "\n") {
    const [piece] = reader.take(VALUE_PIECE) ?? [""];
    if (!isQuoted && "#;".includes(piece)) reader.skipLine();
    else if (!isQuoted && " \t\r".includes(piece)) blanks += value && " ";
    else {
      const meant = piece === '"' ? "" : piece.startsWith("\\") ? ESCAPES[piece[1]] : piece;
      if (piece === '"') isQuoted = !isQuoted;
      isWellFormed &&= meant !== undefined;
      value += blanks + (meant ?? "");
      blanks = "";
    }
  }
  return isWellFormed && !isQuoted ? value : undefined;
}

/** A key as a variable spells it, in the form of a `Setting`'s. */
export function normalKey(key: string): string {
  return key.replace(/^[^.]*|\.[^.]*$/g, (part) => part.toLowerCase());
}

/** Returns undefined if git would not take it for a boolean. */
export function booleanOf(value: string | undefined): boolean | undefined {
  if (value === undefined || /^(true|yes|on)$/i.test(value)) return true;
  if (/^(false|no|off|)$/i.test(value)) return false;
  const digits = /^\s*[+-]?(0x[\da-f]+|0[0-7]*|[1-9]\d*)[kmg]?$/i.exec(value)?.[1];
  return digits === undefined ? undefined : Number(digits) !== 0;
}

/** The last value of a key that is a boolean; false without one. */
export function isOn(settings: Setting[], key: string): boolean {
  return settings.reduce((on, setting) => setting.key === key ? booleanOf(setting.value) ?? on : on, false);
}

// How the Unicode tables are written; shared by the generator and the reader.

const FIRST_DIGIT = 0x30;
const MORE = 32;

/** Five bits a character, low bits first. */
export function packNumbers(numbers: readonly number[]): string {
  let text = "";
  for (let number of numbers) {
    for (; number >= MORE; number >>= 5) text += String.fromCharCode(FIRST_DIGIT + MORE + number % MORE);
    text += String.fromCharCode(FIRST_DIGIT + number);
  }
  return text;
}

export function unpackNumbers(text: string): number[] {
  const numbers: number[] = [];
  for (let at = 0, number = 0, shift = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - FIRST_DIGIT;
    number |= (digit % MORE) << shift;
    shift += 5;
    if (digit >= MORE) continue;
    numbers.push(number);
    number = 0;
    shift = 0;
  }
  return numbers;
}

/** Property names match without regard to case, spaces, `_`, `-` or a leading `is` (UAX #44, LM3). */
export function looseName(name: string): string {
  return name.toLowerCase().replace(/^is(?!c$)|[ _-]/g, "");
}

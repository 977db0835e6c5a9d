/** Telling identical cards apart. The first goes by its code, and the others by `CODE/1`, `CODE/2` and so on. */

/** The name of one more of this card, beside those that are `held`. */
export function nextCopy(code: string, held: readonly string[]): string {
  const copies = held.filter((each) => each === code).length;
  return copies ? `${code}/${copies}` : code;
}

export const asCopies = (codes: readonly string[]) =>
  codes.map((code, index) => nextCopy(code, codes.slice(0, index)));

export const codeOf = (copy: string) => copy.replace(/\/\d+$/, "");

/** As `asCopies`, counting across all the groups. */
export function groupsAsCopies(groups: readonly string[][]): string[][] {
  const copies = asCopies(groups.flat());
  return groups.map((group) => copies.splice(0, group.length));
}

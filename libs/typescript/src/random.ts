/** Random bytes and ids. `crypto.randomUUID` is missing on plain-HTTP origins, and `getRandomValues` is not. */

import { base64Encode } from "@bufbuild/protobuf/wire";

export function randomBytes(count: number): Uint8Array {
  return crypto.getRandomValues(new Uint8Array(count));
}

/** Of letters, digits, `-` and `_`. */
export function randomId(bytes: number): string {
  return base64Encode(randomBytes(bytes), "url");
}

import { transportError } from "../errors.js";

/** A field that the server always sets, although protobuf's types allow it to be missing. */
export function present<T>(field: T | undefined): T {
  if (field === undefined) throw transportError("INTERNAL", "The server's response lacks its content.");
  return field;
}

/** A game's options as the API takes them, in which a flag is 0 or 1. */
export function wholeOptions(
  options: Record<string, number | bigint | boolean> = {},
): Record<string, bigint> {
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [name, BigInt(value)]));
}

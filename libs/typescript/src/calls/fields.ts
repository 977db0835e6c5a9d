import { transportError } from "../errors.js";

/** A field that the server always sets, although protobuf's types allow it to be missing. */
export function present<T>(field: T | undefined): T {
  if (field === undefined) throw transportError("INTERNAL", "The server's response lacks its content.");
  return field;
}

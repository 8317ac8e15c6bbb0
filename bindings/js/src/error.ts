import type { Location } from "./types.js";

/** Why a call failed, and where in its input. */
export class ShaderlithError extends Error {
  override name = "ShaderlithError";

  constructor(
    /** Such as `unreadable`, `limit-exceeded` or `untranslatable`. */
    readonly code: string,
    /** The message without the place. */
    readonly reason: string,
    readonly location: Location = "unknown",
    options?: ErrorOptions,
  ) {
    super(location === "unknown" ? reason : `${reason} (at ${describeLocation(location)})`, options);
  }
}

/** A place in words, such as `line 3, column 7`. */
export function describeLocation(location: Location): string {
  if (location === "unknown") return "no particular place";
  if ("text" in location) return `line ${location.text.line}, column ${location.text.column}`;
  if ("byte" in location) return `byte 0x${location.byte.offset.toString(16)}`;
  return `byte 0x${location.instruction.offset.toString(16)}, instruction ${location.instruction.index}`;
}

// Parsers for options' values. What they refuse is a wrong command line.
import { InvalidArgumentError } from "commander";

export function parseSeconds(text: string): number {
  const seconds = text.trim() === "" ? Number.NaN : Number(text);
  if (seconds >= 0 && seconds < Infinity) return seconds;
  throw new InvalidArgumentError("Give a number of 0 or more, as in 0.25.");
}

export function parseBytes(text: string): number {
  const bytes = Number(text);
  if (Number.isSafeInteger(bytes) && bytes > 0) return bytes;
  throw new InvalidArgumentError("Give a whole number of bytes above 0, with no unit.");
}

export function parsePort(text: string): number {
  if (/^\d+$/.test(text.trim()) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 0 to 65535.");
}

/** Node takes an empty host, as an unset variable gives, for every address of the machine. */
export function parseHost(text: string): string {
  if (text.trim() !== "") return text;
  throw new InvalidArgumentError("Give an address, such as 127.0.0.1, or 0.0.0.0 to let other machines in.");
}

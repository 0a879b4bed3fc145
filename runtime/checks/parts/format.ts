// What a file that is a check only in part must offer.

import type { CheckKind } from '../table';

export interface Part {
  key: string;
  /** Undefined for one that is no check here, but may be in another version of the file. */
  kind: CheckKind | undefined;
  /** Without layout and comments. */
  value: string;
  /** If any of these parts was accepted, this one is configuration, since it changes what they do. */
  affects?: string[];
  /** Its value is a set of lines, to which work may add without changing a check. */
  mayGrow?: boolean;
}

/** For each part to change, the text of the file to take it from. Undefined takes the part out. */
export type WantedParts = Map<string, string | undefined>;

/** `targets` are the make targets that the gate names, and the keys of parts that would override its own. Both functions throw Unreadable. */
export interface Format {
  /** A file in which this is not found has no check, and is not parsed. */
  marker?: RegExp;
  /** Its files are the product's code, which is never put back for the sake of a part. */
  inSource?: boolean;
  parts(text: string, targets: string[]): Part[];
  withParts(text: string, wanted: WantedParts, targets: string[]): string;
}

/** The file cannot be taken apart or put together, so it counts whole. */
export class Unreadable extends Error {}

/** A value, or a message for the user that says why there is none. */
export type Result<T> = { ok: true; value: T } | { ok: false; message: string };

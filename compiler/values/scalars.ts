// How text is read as a number or a boolean: the same in a pipeline, an input and an output.

const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;

export function parseNumber(text: string): number | undefined {
  const number = NUMBER.test(text) ? Number(text) : Number.NaN;
  // Adding zero turns -0, which JSON cannot hold, into 0.
  return Number.isFinite(number) ? number + 0 : undefined;
}

export function parseBoolean(text: string): boolean | undefined {
  if (/^(?:true|yes|on)$/i.test(text)) return true;
  return /^(?:false|no|off)$/i.test(text) ? false : undefined;
}

// Stages' paths, and whose files are whose. Ids are unique in a whole scenario.

export function idOf(path: string): string {
  return path[path.lastIndexOf('/') + 1];
}

export function isInstance(path: string): boolean {
  return path.endsWith(']');
}

/** Empty at the top. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf(isInstance(path) ? '[' : '/')));
}

/** Nearest first. */
export function ancestorsOf(path: string): string[] {
  const ancestors: string[] = [];
  for (let parent = parentOf(path); parent; parent = parentOf(parent)) ancestors.push(parent);
  return ancestors;
}

/** A stage's files lie in a folder named after it, so this serves for both stages and files. */
export function isInside(path: string, stage: string): boolean {
  const next = path[stage.length];
  return (next === '/' || next === '[') && path.startsWith(stage);
}

/** Empty for the files that belong to no stage. */
export function ownerOf(file: string): string {
  return parentOf(file);
}

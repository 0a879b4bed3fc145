/** `Object.assign` that the type checker can hold to the target's own fields. */
export function update<T extends object, K extends keyof T>(target: T, changes: Pick<T, K>): T {
  return Object.assign(target, changes);
}

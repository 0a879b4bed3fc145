/** A spec, and the project around it. Paths have forward slashes. */
export interface Spec {
  name: string;
  /** The spec's folder, from the workspace. */
  folder: string;
  /** The workspace, from the pipeline's folder. */
  root: string;
  tasks: { name: string; text: string };
  /** `path` is from the pipeline's folder. */
  requirements: { name: string; text: string; path: string } | null;
  /** The names of the other files in the folder that an agent should read. */
  reading: string[];
  /** The criterion that the project's tests pass. */
  tests: { require: string; run: string } | null;
  /** Whether `protect` can guard the spec: it lies in the workspace, and that has file checkpoints. */
  protectable: boolean;
}

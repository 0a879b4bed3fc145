import type { ASTNode } from '@marcbachmann/cel-js';
import type { Code } from '../codes';
import type { Span } from '../files/source';
import type { Suggestion } from '../reporting/scalar-fixes';
import type { Members, Type } from './types';

/** What an expression can name where it stands. */
export interface Names {
  variables: Map<string, Type>;
  /** The error message for each name that is in scope only elsewhere. */
  absent: Map<string, string>;
  /** Every stage and field name, to tell a hyphen in a name from a minus. */
  declared: Set<string>;
}

/** A read of a stage: of one output, of all of them (`true`), or of neither. */
export interface StageUse extends Span {
  stage: string;
  output: string | boolean;
  /** The output is read in the stage's `results`, with no test of whether it is there. */
  ofInstance?: true;
}

/** Where the checker sends what it finds. Spans are within the expression. */
export interface Listener {
  /** `instead` is the fix: text to replace all of `at`. */
  problem(code: Code, at: Span, message: string, instead?: string): void;
  /** Called when a variable is read, unless the expression itself binds it. */
  read(name: string): void;
  use(use: StageUse): void;
  /** Called when an input is read, or all of them (`true`). */
  input(name: string | true): void;
  /** Called for each node, after its children. `bound` marks a name that the expression binds itself. */
  typed?(node: ASTNode, type: Type, bound: boolean): void;
  suggest(word: string, candidates: () => Iterable<string>): Suggestion;
}

/** The checker, as the checks of operators and calls see it. */
export interface CheckContext {
  readonly source: string;
  readonly listener: Listener;
  /** Each `x.name` in the expression, and the `has` that tests it, if any. */
  readonly selections: Map<ASTNode, ASTNode | undefined>;
  /** The type of a node whose whole value is used. */
  check(node: ASTNode): Type;
  /** Like `check`, with one more name in scope. */
  checkWith(name: string, type: Type, node: ASTNode): Type;
  /** The type of an object's member, which must be there. */
  member(type: Members, name: string, at: Span): Type;
  requireBoolean(node: ASTNode, type: Type): void;
  /** Reports an error, and returns `dyn`, which causes no follow-on errors. */
  fail(code: Code, at: Span, message: string, instead?: string): Type;
  text(at: Span): string;
}

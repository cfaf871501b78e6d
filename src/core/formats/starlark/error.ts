import { MAX_DEPTH, type Span, TOO_DEEP } from '../tree.ts';

export class StarlarkError extends Error {
  constructor(
    readonly span: Span,
    message: string,
    /** The text may be good Starlark of a form that we do not evaluate. */
    readonly unsupported = false,
  ) {
    super(message);
  }
}

export class TooDeep extends StarlarkError {
  constructor(span: Span) {
    super(span, TOO_DEEP);
  }
}

export function checkDepth(depth: number, span: Span): void {
  if (depth > MAX_DEPTH) throw new TooDeep(span);
}

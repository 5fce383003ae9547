import { PlayheadError } from "playhead";

/** Throws unless `error` is a proper refusal: a PlayheadError that is safe to print and hides no failed allocation. */
export function checkRefusal(error) {
  if (!(error instanceof PlayheadError)) throw error;
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (/allocation failed|Invalid (typed )?array( buffer)? length|call stack size/i.test(cause.message)) throw cause;
  }
  if (/[^\P{Cc}\n]/u.test(error.message)) throw new Error(`a control character in ${JSON.stringify(error.message)}`);
}

export function unlessRefused(task) {
  try {
    return task();
  } catch (error) {
    checkRefusal(error);
  }
}

/**
 * A target for a stored format: `parse` may refuse, and `use` of what it accepted may not throw at all.
 * A target takes a batch's draws, and returns the function that makes its next `{ bytes, feed }`.
 * `feed` resolves to whether the input was accepted, and rejects on a finding.
 */
export function parser({ prepare, mutate, parse, use }) {
  return (draw) => {
    const valid = prepare?.(draw);
    return () => {
      const bytes = mutate(draw, valid);
      const feed = async () => {
        let parsed;
        try {
          parsed = await parse(bytes, draw);
        } catch (error) {
          checkRefusal(error);
          return false;
        }
        await use(parsed);
        return true;
      };
      return { bytes, feed };
    };
  };
}

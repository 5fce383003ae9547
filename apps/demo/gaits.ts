/** Speeds in metres a second. The clips are generated for them, so feet do not slide in the arena. */
export const SPEEDS = { walk: 1.1, run: 3 };

const HEADINGS = ["", "-forward-left", "-left", "-back-left", "-back", "-back-right", "-right", "-forward-right"];

/** The sixteen locomotion clips. `at` is the velocity that each stands for: [to the left, forward]. */
export const GAITS = (["walk", "run"] as const).flatMap((pace) =>
  HEADINGS.map((heading, eighth) => {
    const angle = (eighth * Math.PI) / 4;
    const at = [Math.sin(angle), Math.cos(angle)].map((share) => Math.round(share * SPEEDS[pace] * 1000) / 1000 + 0);
    return { clip: pace + heading, pace, at };
  }),
);

import type { Standing, Step } from "../generated/messages";

/** In the order in which the view lists them. */
export const STANDINGS: Record<Standing, { heading: string; meaning: string }> = {
  false: { heading: "False", meaning: "The repository says otherwise, or code breaks it." },
  "in conflict": { heading: "In conflict", meaning: "Another entry says otherwise." },
  due: { heading: "Due", meaning: "It or its code has changed since it was reviewed." },
  verified: { heading: "Verified", meaning: "A review found it true of the code, and neither has changed since." },
  "not yet reviewed": { heading: "Not yet reviewed", meaning: "Rules found nothing wrong. No model has read it." },
  "not verifiable": {
    heading: "Not verifiable",
    meaning: "It is in force, but the code cannot show it, its note is private, or its warning was set aside.",
  },
  proposed: { heading: "Proposed", meaning: "It is not decided yet." },
  "no longer in force": { heading: "No longer in force", meaning: "It was replaced or rejected, or is history." },
};

export const STEPS: Record<Step, { short: string; label: string; command: string; args: object }> = {
  record: { short: "Record", label: "Record a Decision", command: "stilltrue.recordDecision", args: {} },
  settle: { short: "Settle", label: "Settle the Findings", command: "stilltrue.settle", args: {} },
  mend: { short: "Show", label: "Show the Problems", command: "workbench.actions.view.problems", args: {} },
  verify: { short: "Verify", label: "Verify Against the Code…", command: "stilltrue.deepReview", args: { code: true } },
  review: {
    short: "Review",
    label: "Look for Reworded Conflicts…",
    command: "stilltrue.deepReview",
    args: { code: false },
  },
};

/** The name of its icon in media/marks, and of its class in the view. */
export function markOf(standing: Standing): string {
  return standing.replaceAll(" ", "-");
}

import { join } from "node:path";
import { BUILD, which } from "./shell.mjs";

/** A conda environment that holds code-server. */
export const RIG = process.env.STILLTRUE_TEST_RIG ?? join(BUILD, "rig");

export function findChromium() {
  return which("chromium", "chromium-browser", "google-chrome");
}

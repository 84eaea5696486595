import { attempt, which } from "./shell.mjs";

export const CONDA = which("micromamba", "mamba", "conda");

/** Makes an environment from conda-forge, and says whether that worked. */
export function createEnvironment(prefix, packages) {
  const flags = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  return attempt(CONDA, ["create", ...flags, ...packages], { stdio: "inherit" }).status === 0;
}

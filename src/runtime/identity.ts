import process from "node:process";

export const RUNTIME: "deno" | "bun" | "node" = process.versions.deno ? "deno" : process.versions.bun ? "bun" : "node";

export function runtimeVersion(): string {
  return `${RUNTIME} ${process.versions[RUNTIME]}`;
}

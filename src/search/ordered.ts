// Sorts the files of a walk, as `--sort` asks, into items for a job.
import { timeOf } from "../fs/disk.ts";
import { splitPath } from "../fs/path.ts";
import type { Steps } from "../util/steps.ts";
import { comparePaths } from "../util/strings.ts";
import type { Files, Item } from "./items.ts";
import type { Job } from "./job.ts";
import { type Resources, runListing } from "./parallel/run.ts";

export interface FileOrder {
  by: "path" | "modified" | "accessed" | "created";
  descending: boolean;
}

const ONE_FILE = { kind: "files", isWholePath: true } as const;
const FILES_PER_PAUSE = 256;

/** Walks, or completes the `known` items, and returns the result. Returns undefined if the request is cancelled. */
export async function walkedItems(job: Job, resources: Resources, known?: Item[]): Promise<Item[] | undefined> {
  const items: Item[] = [];
  for await (const batch of runListing(job, resources, known)) {
    if (batch === "stopped") return undefined;
    for (const report of batch.reports) {
      const [folder, name] = report.kind === "listed" ? splitPath(report.real ?? "") : [];
      if (report.kind !== "listed" || !folder || !name) items.push(report);
      else items.push({ ...ONE_FILE, folder, names: [name], shown: report.path, named: report.named });
    }
    const passed = batch.reached - batch.reports.filter(({ kind }) => kind === "listed").length;
    items.push({ kind: "tally", passed, account: batch.account });
  }
  return items;
}

/** Files of the same time stay in path order, and so do all those of a source, which has no times. */
export function* inOrder(items: Item[], { by, descending }: FileOrder, onDisk: boolean): Steps<Item[]> {
  const others: Item[] = [];
  const files: { item: Files; time: number }[] = [];
  for (const item of items) {
    if (item.kind !== "files") {
      others.push(item);
      continue;
    }
    others.push({ kind: "tally", passed: item.passed?.reduce((sum, count) => sum + count, 0) ?? 0 });
    for (const name of item.names) {
      const shown = item.isWholePath ? item.shown : item.shown + name;
      const time = by !== "path" && onDisk ? timeOf(item.folder + name, by) : undefined;
      const one = { ...item, names: [name], shown, isWholePath: true, passed: undefined };
      if (files.push({ item: one, time: time ?? Number.MAX_VALUE }) % FILES_PER_PAUSE === 0) yield;
    }
  }
  const sign = descending ? -1 : 1;
  files.sort((a, b) => sign * (by === "path" ? comparePaths(a.item.shown, b.item.shown) : a.time - b.time));
  return [
    ...others.filter((item) => item.kind !== "tally" || item.passed || item.account),
    ...files.map(({ item }) => item),
  ];
}

import type { IndexHooks } from "../search/index_hooks.ts";
import { FilterBuilder } from "./builder.ts";
import { stampFilter } from "./stamp_filter.ts";

export const INDEX_HOOKS: IndexHooks = {
  filter: stampFilter,
  indexer: (disk, blockBytes) => new FilterBuilder(disk, blockBytes),
};

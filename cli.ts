#!/usr/bin/env node
/**
 * The `dowse` executable: JSON requests on stdin, one JSON answer a line on stdout. Run it with `--help` for the rest.
 *
 * @module
 */
import { main } from "./src/cli/main.ts";
import { takeOverProcess } from "./src/platform/runtime.ts";
import { commandArguments, exit } from "./src/platform/stdio.ts";

takeOverProcess();
main(commandArguments()).then(exit);

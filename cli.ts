#!/usr/bin/env node
/**
 * The `dowse` executable: JSON requests on stdin, one JSON answer a line on stdout. Run it with `--help` for the rest.
 *
 * @module
 */
import process from "node:process";
import { main } from "./src/cli/main.ts";

main(process.argv.slice(2)).then((code) => process.exit(code));

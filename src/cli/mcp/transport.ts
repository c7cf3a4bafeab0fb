// JSON-RPC on stdio. The SDK's own transport silently drops a malformed line, and closes on a long one.
import {
  type JSONRPCMessage,
  parseJSONRPCMessage,
  ProtocolErrorCode,
  type Transport,
} from "@modelcontextprotocol/server";
import { print } from "../../command/output.ts";
import { standardInput } from "../../platform/stdio.ts";
import { DowseError } from "../../util/errors.ts";
import { type Incoming, RequestReader } from "../request_reader.ts";

/** The SDK's clients have the same limit. */
const MAX_MESSAGE_BYTES = 10 << 20;

export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  #end = (): void => {};
  /** Settles when the input ends or the output's reader has gone. Calls under way can still be answered. */
  readonly ended: Promise<void> = new Promise((resolve) => this.#end = resolve);
  #lastWrite: Promise<void> = Promise.resolve();

  start(): Promise<void> {
    this.#read().then(this.#end, this.#end);
    return Promise.resolve();
  }

  send(message: object): Promise<void> {
    return this.#lastWrite = this.#lastWrite.then(() => print(JSON.stringify(message))).catch(this.#end);
  }

  /** Settles when all that was sent has been written. */
  close(): Promise<void> {
    this.#end();
    return this.#lastWrite;
  }

  async #read(): Promise<void> {
    const reader = new RequestReader(MAX_MESSAGE_BYTES, ({ error, isMalformed, topLevel }) => {
      const code = isMalformed ? ProtocolErrorCode.ParseError : ProtocolErrorCode.InvalidRequest;
      this.#refuse(topLevel, code, error.message);
    });
    for await (const chunk of standardInput()) this.#deliver(reader.push(chunk));
    this.#deliver(reader.end());
  }

  #deliver(incoming: Incoming[]): void {
    for (const value of incoming) {
      // The reader's callback answers these, once their id is known.
      if (value instanceof DowseError) continue;
      let message: JSONRPCMessage;
      try {
        message = parseJSONRPCMessage(value);
      } catch {
        const wanted = 'a request needs jsonrpc: "2.0", a method, an id and, for params, an object';
        this.#refuse(value, ProtocolErrorCode.InvalidRequest, `the message is not JSON-RPC: ${wanted}`);
        continue;
      }
      this.onmessage?.(message);
    }
  }

  #refuse(sent: Record<string, unknown>, code: number, message: string): void {
    // Answering an error with an error could loop forever.
    if ("error" in sent) return;
    // The id of a response belongs to one of our requests, not to one of the client's.
    const hasId = ["string", "number"].includes(typeof sent.id) && !("result" in sent);
    this.send({ jsonrpc: "2.0", id: hasId ? sent.id : null, error: { code, message } });
  }
}

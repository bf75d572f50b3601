/** The library, as WebAssembly. lab/engine has the other side of each call. */

/** What one call has reported, by name. */
export class Answer {
  constructor() {
    /** @type {Map<string, number[][]>} */
    this.numbers = new Map();
    /** @type {Map<string, string>} */
    this.texts = new Map();
  }

  /** @param {string} name */
  all(name) {
    return this.numbers.get(name) || [];
  }

  /** @param {string} name */
  vector(name) {
    return this.all(name)[0];
  }

  /** @param {string} name */
  number(name) {
    return this.vector(name)[0];
  }

  /** @param {string} name */
  text(name) {
    return this.texts.get(name) || "";
  }
}

/**
 * @typedef {object} Engine
 * @property {(name: string, ...values: number[]) => Answer} call
 * @property {(address: number, length: number) => Uint8Array} bytes
 */

export async function compileEngine() {
  const response = await fetch("raylane.wasm");
  return WebAssembly.compile(await response.arrayBuffer());
}

/**
 * @param {WebAssembly.Module} module
 * @returns {Promise<Engine>}
 */
export async function startEngine(module) {
  let answer = new Answer();
  const buffer = () => /** @type {WebAssembly.Memory} */ (instance.exports.memory).buffer;

  /** @param {number} address */
  function textAt(address) {
    const rest = new Uint8Array(buffer(), address);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  const page = {
    /** @type {(name: number, values: number, count: number) => void} */
    report_numbers(name, values, count) {
      const key = textAt(name), rows = answer.all(key);
      rows.push(Array.from(new Float64Array(buffer(), values, count)));
      answer.numbers.set(key, rows);
    },
    /** @type {(name: number, text: number) => void} */
    report_text(name, text) {
      answer.texts.set(textAt(name), textAt(text));
    },
    /** @param {number} message */
    fail(message) {
      throw new Error(textAt(message));
    },
    milliseconds: () => performance.now(),
  };
  // The C library's printing brings in calls on files, which nothing makes.
  const unused = () => { throw new Error("the module has no files"); };
  const files = { fd_close: unused, fd_seek: unused, fd_write: unused };
  const instance = await WebAssembly.instantiate(module, { page, wasi_snapshot_preview1: files });

  /** @type {Engine["call"]} */
  function call(name, ...values) {
    answer = new Answer();
    /** @type {Function} */ (instance.exports[name])(...values);
    return answer;
  }

  call("_initialize");
  return { call, bytes: (address, length) => new Uint8Array(buffer(), address, length) };
}

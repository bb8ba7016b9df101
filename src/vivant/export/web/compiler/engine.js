// Carries values between engine.py and a program, as JSON in which each object is one tagged value.

/** @type {(program: Value, x: Value) => Value} */
function decodeValue(program, x) {
  const decode = (/** @type {Value} */ each) => decodeValue(program, each);
  if (Array.isArray(x)) return x.map(decode);
  if (x === null || typeof x !== "object") return x;
  if ("int" in x) return BigInt(x.int);
  if ("float" in x) return program.float(Number(x.float));
  if ("bytes" in x) return program.toPython(Uint8Array.from(x.bytes));
  if ("tuple" in x) return program.tuple(decode(x.tuple));
  const dict = program.toPython({});
  for (const [key, value] of x.dict) dict.set(decode(key), decode(value));
  return dict;
}

/** @type {(x: number) => string} */
function doubleText(x) {
  return Object.is(x, -0) ? "-0" : `${x}`;
}

/** @type {Unary} */
function encodeValue(x) {
  if (x === undefined) throw new Error("A function of the runtime returned undefined.");
  if (Array.isArray(x)) return x.map(encodeValue);
  if (typeof x === "bigint") return { int: x.toString(16) };
  if (typeof x === "number") {
    return Number.isSafeInteger(x) && !Object.is(x, -0) ? x : { float: doubleText(x) };
  }
  if (x === null || typeof x === "string" || typeof x === "boolean") return x;
  const kinds = x.cls?.mro.map((/** @type {Value} */ each) => each.$__name__) ?? ["this value"];
  if (kinds[0] === "float") return { float: doubleText(x.v) };
  if (kinds[0] === "complex") return { complex: [x.re, x.im].map(doubleText) };
  if (kinds.includes("tuple")) return { tuple: encodeValue(x.items) };
  if (kinds.includes("dict")) return { dict: encodeValue([...x.entries()]) };
  if (/set$/.test(kinds[0])) return { [kinds[0]]: encodeValue([...x.$__iter__()]) };
  if (!/^byte/.test(kinds[0])) throw new Error(`Return plain values, not ${kinds[0]}.`);
  return { bytes: x.data.toHex() };
}

/** @type {(program: Value, name: string, args: Value[]) => string} */
export function callRoot(program, name, args) {
  try {
    return JSON.stringify([encodeValue(program.roots[name](...decodeValue(program, args))), null]);
  } catch (thrown) {
    const { type, message, file, line } = program.explain(thrown);
    return JSON.stringify([null, [type, message, file, line]]);
  }
}

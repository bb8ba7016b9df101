/** Makes `Math` round as another library might: one place off in the last bit, for some arguments. */
export function roundOtherwise() {
  const names = "sin cos tan asin acos atan atan2 sinh cosh tanh exp log log2 log10 pow sqrt hypot";
  const functions = /** @type {Record<string, (...values: number[]) => number>} */ (
    /** @type {unknown} */ (Math)
  );
  const number = new Float64Array(1);
  const words = new Uint32Array(number.buffer);
  for (const name of names.split(" ")) {
    const exact = functions[name];
    functions[name] = (...values) => {
      const result = exact(...values);
      number[0] = result;
      // All libraries agree on results such as 0, 1 and 2.
      if (Math.fround(result) === result || words[0] & 4) return result;
      // An argument that fills a float32 and no more comes from such an array.
      const isSingle = Math.fround(values[0]) === values[0] && !Number.isInteger(1024 * values[0]);
      return result * (1 + (words[0] & 2 ? 1 : -1) * (isSingle ? 2 ** -24 : 2 ** -52));
    };
  }
}

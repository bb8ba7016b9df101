// Compiled code is as dynamic as the Python that it comes from. docs/compiler.md lists the values.
// biome-ignore lint/suspicious/noExplicitAny: a Python value has no static type
type Value = any;
type Unary = (a: Value) => Value;
type Binary = (a: Value, b: Value) => Value;
type Ternary = (a: Value, b: Value, c: Value) => Value;
type Variadic = (...args: Value[]) => Value;

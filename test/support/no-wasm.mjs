// Forces the typed-array path: NODE_OPTIONS="--import ./test/support/no-wasm.mjs" node --test …
// It refuses to compile as a page's Content-Security-Policy does. Only `new WebAssembly.Module` is refused, which is
// how the kernel loads; Node's own fetch and the meshopt decoder compile another way, and go on working.
WebAssembly.Module = new Proxy(WebAssembly.Module, {
  construct() {
    throw new WebAssembly.CompileError("WebAssembly is forbidden here");
  },
});

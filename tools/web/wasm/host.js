// For Emscripten's linker: the functions of host.h, which the module is given as `host`.
/* global addToLibrary, Module */
addToLibrary({
  host_next_size: () => Module.host.nextSize(),
  host_copy_next: (to) => Module.host.copyNext(to),
  host_give: (bytes, size) => Module.host.give(bytes, size),
  host_progress: (fraction) => Module.host.progress(fraction),
  host_detect_encoding: (bytes, size) => Module.host.detectEncoding(bytes, size),
  host_decode: (encoding, bytes, size) => Module.host.decode(encoding, bytes, size),
  host_knows_encoding: (encoding) => Module.host.knowsEncoding(encoding),
  host_inflate_init: (windowBits) => Module.host.inflateInit(windowBits),
  host_inflate: (from, to, sizes) => Module.host.inflate(from, to, sizes),
});

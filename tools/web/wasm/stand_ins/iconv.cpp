// iconv to UTF-8, by the browser's decoders. The C library's own lacks Windows' part of Shift-JIS.
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <string>

#include "tools/web/wasm/host.h"

namespace {

// It decodes all that it is offered at once, and then hands the text out as there is room.
struct Converter {
  std::string encoding;
  std::string text;
  std::size_t given = 0;
  std::size_t decoded_bytes = 0;
  bool is_handing_out = false;
};

std::size_t fail_with(int cause) {
  errno = cause;
  return SIZE_MAX;
}

}  // namespace

extern "C" void* iconv_open(const char* /*to*/, const char* from) {
  if (host_knows_encoding(from)) return new Converter{from};
  return reinterpret_cast<void*>(-1);  // NOLINT(performance-no-int-to-ptr): as POSIX has it
}

extern "C" std::size_t iconv(void* handle, char** in, std::size_t* unread, char** out,
                             std::size_t* room) {
  if (in == nullptr) return 0;
  Converter& converter = *static_cast<Converter*>(handle);
  if (!converter.is_handing_out) {
    converter.decoded_bytes = host_decode(converter.encoding.c_str(), *in, *unread);
    converter.text = truehit::web::take_from_host();
    converter.given = 0;
  }
  const std::size_t count = converter.text.copy(*out, *room, converter.given);
  converter.given += count;
  *out += count;
  *room -= count;
  converter.is_handing_out = converter.given < converter.text.size();
  if (converter.is_handing_out) return fail_with(E2BIG);
  *in += converter.decoded_bytes;
  *unread -= converter.decoded_bytes;
  return *unread == 0 ? 0 : fail_with(EILSEQ);
}

extern "C" int iconv_close(void* handle) {
  delete static_cast<Converter*>(handle);
  return 0;
}

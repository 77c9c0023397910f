// zlib's inflate, by the host's port of it. There is one stream at a time.
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <cstdint>
#include <string>

#include "tools/web/wasm/host.h"

struct internal_state {
  std::string message;
};

int inflateInit2_(z_streamp strm, int windowBits, const char* /*version*/, int /*stream_size*/) {
  strm->state = new internal_state;
  host_inflate_init(windowBits);
  return Z_OK;
}

int inflate(z_streamp strm, int /*flush*/) {
  std::array<std::uint32_t, 2> left{strm->avail_in, strm->avail_out};
  const int status = host_inflate(strm->next_in, strm->next_out, left.data());
  strm->next_in += strm->avail_in - left[0];
  strm->next_out += strm->avail_out - left[1];
  strm->avail_in = left[0];
  strm->avail_out = left[1];
  if (status != Z_OK && status != Z_STREAM_END) {
    strm->state->message = truehit::web::take_from_host();
    strm->msg = strm->state->message.data();
  }
  return status;
}

int inflateEnd(z_streamp strm) {
  delete strm->state;
  return Z_OK;
}

// Every error above has a message of its own, which is shown in place of this.
const char* zError(int /*status*/) {
  return "stream error";
}

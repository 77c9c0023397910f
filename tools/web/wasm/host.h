// What the worker that holds this program does for it. host.js passes each call on to
// tools/web/src/engine/host.ts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

extern "C" {

// The host has a queue of byte strings for the program, and takes others from it.
std::size_t host_next_size();
void host_copy_next(char* to);
void host_give(const char* bytes, std::size_t size);

// `fraction` is NaN if it cannot be known.
void host_progress(double fraction);

// These queue a text for the program: the name of the likeliest encoding, which may be empty, and
// the UTF-8 of as much as fits the encoding. The second gives the number of bytes that fit.
void host_detect_encoding(const char* bytes, std::size_t size);
std::size_t host_decode(const char* encoding, const char* bytes, std::size_t size);
bool host_knows_encoding(const char* encoding);

// zlib's calls of the same names. `sizes` has the bytes offered and the room, and takes what is
// left of each. After an error, its message is queued.
void host_inflate_init(int window_bits);
int host_inflate(const unsigned char* from, unsigned char* to, std::uint32_t* sizes);
}

namespace truehit::web {

inline std::string take_from_host() {
  std::string bytes(host_next_size(), '\0');
  host_copy_next(bytes.data());
  return bytes;
}

inline void give_to_host(std::string_view bytes) {
  host_give(bytes.data(), bytes.size());
}

}  // namespace truehit::web

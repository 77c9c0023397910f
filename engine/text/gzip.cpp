#include "engine/text/gzip.h"

#define ZLIB_CONST
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <string_view>

#include "engine/text/error.h"

namespace truehit {
namespace {

bool starts_as_gzip(std::string_view bytes) {
  return bytes.starts_with("\x1F\x8B");
}

// Appends the first member of `packed` to `unpacked`, and gives the bytes after that member.
std::string_view inflate_member(std::string_view packed, const std::filesystem::path& path,
                                SizeLimit limit, std::string& unpacked) {
  constexpr int kGzipOnly = 16;  // added to the window's size, it selects the gzip wrapper
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + kGzipOnly) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);

  std::array<char, 1 << 14> block{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    const std::size_t offered = std::min(packed.size(), block.size());
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(offered);
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = static_cast<uInt>(block.size());
    status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    // With room to write, zlib can only stall for want of input.
    if (status == Z_BUF_ERROR) {
      throw InputError(Place{file_name(path)}, "this gzip file is cut off before its end.",
                       "Copy it again, once it has been written in full.");
    }
    if (status != Z_OK && status != Z_STREAM_END) {
      const char* cause = stream.msg != nullptr ? stream.msg : zError(status);
      throw InputError(Place{file_name(path)}, fmt::format("this gzip file is corrupt: {}.", cause),
                       "Copy it again from its source.");
    }
    const std::size_t count = block.size() - stream.avail_out;
    limit.check(path, unpacked.size() + count);
    unpacked.append(block.data(), count);
    packed.remove_prefix(offered - stream.avail_in);
  }
  return packed;
}

}  // namespace

std::string gunzip_if_compressed(std::string bytes, const std::filesystem::path& path,
                                 SizeLimit limit) {
  if (!starts_as_gzip(bytes)) return bytes;
  const std::string once_unpacked = fmt::format("{}, once unpacked,", limit.applies_to);
  std::string unpacked;
  std::string_view rest = bytes;
  while (starts_as_gzip(rest)) {
    rest = inflate_member(rest, path, {limit.bytes, once_unpacked}, unpacked);
  }
  // Zeros pad a file to a whole block. Anything else may be rows, which must not be lost.
  if (rest.find_first_not_of('\0') != std::string_view::npos) {
    throw InputError(Place{file_name(path)},
                     fmt::format("this gzip file is corrupt: what follows byte {} is not gzip.",
                                 bytes.size() - rest.size()),
                     "If text was appended to it, compress that text too.");
  }
  return unpacked;
}

}  // namespace truehit

#include "engine/report/run/marked_output.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <ostream>

#include "engine/text/strings.h"

namespace truehit::report {
namespace {

bool is_all_ascii(std::string_view text) {
  return std::ranges::none_of(text, [](char byte) { return (byte & 0x80) != 0; });
}

std::string escaped_to_ascii(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const std::uint32_t code = take_character(text).value_or(U'\ufffd');
    escaped += code < 0x80       ? std::string(1, static_cast<char>(code))
               : code < 0x1'0000 ? fmt::format("\\u{:04x}", code)
                                 : fmt::format("\\U{:08x}", code);
  }
  return escaped;
}

}  // namespace

void MarkedOutput::expect(std::string_view text) {
  expects_mark_ = expects_mark_ || !is_all_ascii(text);
}

void MarkedOutput::write(std::string_view text) {
  constexpr std::size_t kHeldBytes = 65'536;
  if (is_released_) {
    out_ << (is_marked_ || is_all_ascii(text) ? std::string(text) : escaped_to_ascii(text));
    return;
  }
  held_ += text;
  if (held_.size() < kHeldBytes) return;
  is_marked_ = expects_mark_;
  release();
}

void MarkedOutput::release() {
  if (is_released_) return;
  is_released_ = true;
  is_marked_ = is_marked_ || !is_all_ascii(held_);
  out_ << (is_marked_ ? "\xef\xbb\xbf" : "") << held_;
}

}  // namespace truehit::report

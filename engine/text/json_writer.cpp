#include "engine/text/json_writer.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>

namespace truehit {

void JsonWriter::start_element() {
  if (needs_comma_) text_ += ',';
  if (needs_line_) text_.append(1, '\n').append(depth_, ' ');
  needs_comma_ = true;
  needs_line_ = false;
}

JsonWriter& JsonWriter::open(char bracket) {
  start_element();
  text_ += bracket;
  ++depth_;
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  --depth_;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::null() {
  start_element();
  text_ += "null";
  return *this;
}

JsonWriter& JsonWriter::value(bool truth) {
  start_element();
  text_ += truth ? "true" : "false";
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  if (!std::isfinite(number)) return null();
  start_element();
  std::array<char, 32> digits;
  text_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  return *this;
}

JsonWriter& JsonWriter::value(std::uint64_t count) {
  start_element();
  const fmt::format_int digits(count);
  text_.append(digits.data(), digits.size());
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  start_element();
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    text_.append(1, '"').append(text).append(1, '"');
    return *this;
  }
  const std::string quoted =
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  // JSON allows the control characters U+007F to U+009F as they are, but a terminal obeys them.
  for (std::size_t i = 0; i < quoted.size(); ++i) {
    if (quoted[i] == '\x7f' ||
        (quoted[i] == '\xc2' && static_cast<unsigned char>(quoted[i + 1]) < 0xa0)) {
      if (quoted[i] != '\x7f') ++i;
      text_ += fmt::format("\\u{:04x}", static_cast<unsigned char>(quoted[i]));
    } else {
      text_ += quoted[i];
    }
  }
  return *this;
}

JsonWriter& JsonWriter::new_line() {
  out_ << text_;
  text_.clear();
  needs_line_ = true;
  return *this;
}

void JsonWriter::finish() {
  new_line();
  out_ << '\n' << std::flush;
}

}  // namespace truehit

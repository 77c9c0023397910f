#include "engine/text/json_writer.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>
#include <sstream>

#include "engine/text/strings.h"

namespace truehit {
namespace {

void append_json_string(std::string& json, std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    json.append(1, '"').append(text).append(1, '"');
    return;
  }
  const std::string quoted =
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  // JSON allows the control characters U+007F to U+009F as they are, but a terminal obeys them.
  for (std::string_view rest = quoted; !rest.empty();) {
    const char32_t c = take_character(rest).value_or('?');
    if (c >= 0x7F && c <= 0x9F) {
      json += fmt::format("\\u{:04x}", std::uint32_t{c});
    } else {
      append_character(json, c);
    }
  }
}

}  // namespace

void JsonWriter::start_line() {
  text_.append(1, '\n').append(is_readable_ ? 2 * depth_ : depth_, ' ');
  needs_line_ = false;
}

void JsonWriter::start_element() {
  if (needs_comma_) text_ += ',';
  if (needs_comma_ && is_readable_ && !needs_line_) text_ += ' ';
  if (needs_line_) start_line();
  needs_comma_ = true;
}

JsonWriter& JsonWriter::open(char bracket) {
  start_element();
  text_ += bracket;
  ++depth_;
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  --depth_;
  if (needs_line_ && is_readable_) start_line();
  text_ += bracket;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  if (is_readable_) text_ += ' ';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  start_element();
  text_ += json;
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  if (!std::isfinite(number)) return null();
  std::array<char, 32> digits;
  return raw({digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number)});
}

JsonWriter& JsonWriter::value(std::uint64_t count) {
  const fmt::format_int digits(count);
  return raw({digits.data(), digits.size()});
}

JsonWriter& JsonWriter::value(std::string_view text) {
  start_element();
  append_json_string(text_, text);
  return *this;
}

JsonWriter& JsonWriter::value(JsonValue parsed) {
  if (parsed.is(JsonKind::kString)) return value(parsed.text());
  if (parsed.is_scalar()) return raw(parsed.text());
  if (parsed.is(JsonKind::kList)) return values(parsed.elements());
  open_object();
  for (const JsonValue member : parsed.members()) field(member.key(), member);
  return close_object();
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

std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

std::string json_text(JsonValue value) {
  std::ostringstream out;
  JsonWriter(out).value(value).new_line();
  return out.str();
}

}  // namespace truehit

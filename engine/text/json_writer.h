// Writes JSON as it goes, so that a result of any size needs no tree in memory.
#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "engine/text/json.h"

namespace truehit {

// Puts in the commas and the indentation. The text reaches the stream at each new_line() and at
// finish().
class JsonWriter {
 public:
  // kReadable is for files that people edit: it has spaces after commas and colons, and indents by
  // two.
  enum class Style : std::uint8_t { kCompact, kReadable };

  explicit JsonWriter(std::ostream& out, Style style = Style::kCompact)
      : out_(out), is_readable_(style == Style::kReadable) {}

  JsonWriter& open_object() { return open('{'); }
  JsonWriter& close_object() { return close('}'); }
  JsonWriter& open_array() { return open('['); }
  JsonWriter& close_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& raw(std::string_view json);  // a value that is JSON text already
  JsonWriter& null() { return raw("null"); }
  JsonWriter& value(bool truth) { return raw(truth ? "true" : "false"); }
  JsonWriter& value(int number) { return value(static_cast<double>(number)); }
  JsonWriter& value(double number);  // with every bit; null unless it is finite
  JsonWriter& value(std::uint64_t count);
  JsonWriter& value(std::string_view text);  // as json_string() gives it
  JsonWriter& value(JsonValue parsed);       // numbers keep their digits
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }

  template <std::unsigned_integral Count>
  JsonWriter& value(Count count) {
    return value(static_cast<std::uint64_t>(count));
  }

  template <class Value>
  JsonWriter& value(const std::optional<Value>& maybe) {
    return maybe ? value(*maybe) : null();
  }

  template <class... Values>
  JsonWriter& value(const std::variant<Values...>& one_of) {
    std::visit([this](const auto& held) { this->value(held); }, one_of);
    return *this;
  }

  template <class Range>
  JsonWriter& values(const Range& range) {
    open_array();
    for (const auto& element : range) value(element);
    return close_array();
  }

  template <class Value>
  JsonWriter& field(std::string_view name, const Value& content) {
    return key(name).value(content);
  }

  // Leaves the field out if the text is empty.
  JsonWriter& field_if_any(std::string_view name, std::string_view text) {
    return text.empty() ? *this : field(name, text);
  }

  // Puts the next key or element, or in the readable style a closing bracket, on a line of its own.
  JsonWriter& new_line();

  void finish();

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  void start_element();
  void start_line();

  std::ostream& out_;
  bool is_readable_;
  std::string text_;
  std::size_t depth_ = 0;
  bool needs_comma_ = false;
  bool needs_line_ = false;
};

// A parsed value as compact, strict JSON.
std::string json_text(JsonValue value);

}  // namespace truehit

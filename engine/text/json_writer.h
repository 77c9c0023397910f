// Writes JSON as it goes, so that a result of any size needs no tree in memory.
#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace truehit {

// Puts in the commas. The text reaches the stream at each new_line() and at finish().
class JsonWriter {
 public:
  explicit JsonWriter(std::ostream& out) : out_(out) {}

  JsonWriter& open_object() { return open('{'); }
  JsonWriter& close_object() { return close('}'); }
  JsonWriter& open_array() { return open('['); }
  JsonWriter& close_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& null();
  JsonWriter& value(bool truth);
  JsonWriter& value(double number);  // with every bit; null unless it is finite
  JsonWriter& value(std::uint64_t count);
  JsonWriter& value(std::string_view text);  // a byte that is not UTF-8 becomes U+FFFD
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

  // Puts the next key or element on a line of its own.
  JsonWriter& new_line();

  void finish();

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  void start_element();

  std::ostream& out_;
  std::string text_;
  std::size_t depth_ = 0;
  bool needs_comma_ = false;
  bool needs_line_ = false;
};

}  // namespace truehit

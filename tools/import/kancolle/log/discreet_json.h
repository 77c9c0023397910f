// JSON that may name a player. Its errors give a place and what was expected, but quote nothing.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/text/json.h"

namespace truehit::kancolle {

// Throws an InputError that says whether the text is cut off or damaged, and where.
std::unique_ptr<JsonDocument> parse_discreetly(const std::string& name, std::string bytes);

// A JsonValue without the members that would quote it. A null counts as missing.
class DiscreetValue {
 public:
  explicit DiscreetValue(JsonValue json) : json_(json) {}

  bool is_null() const { return json_.is(JsonKind::kNull); }
  std::string_view text() const { return json_.text(); }  // to compare, and never to print

  // These take a numeric string too.
  double number(double low, double high) const;
  int whole(int low, int high) const;

  // Of a list that has `least` entries or more.
  std::vector<DiscreetValue> elements(std::size_t least = 0) const;

  std::optional<DiscreetValue> find(std::string_view key) const;
  DiscreetValue at(std::string_view key) const;

  [[noreturn]] void fail(const Message& message, const Message& hint = {}) const {
    json_.fail(message, hint);
  }

 private:
  JsonValue json_;
};

}  // namespace truehit::kancolle

#include "engine/commands/explain/shown_value.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/text/numbers.h"

namespace truehit {
namespace {

ScalarValue typed_scalar(const Rule& rule, const reference::Value& value) {
  if (value.kind() == ValueKind::kBool) return value.number() != 0;
  if (value.kind() == ValueKind::kChoice) return rule.symbols[static_cast<Symbol>(value.number())];
  return value.number() + 0.0;
}

ShownValue first_parts(const Rule& rule, const reference::Value& value, std::size_t& room) {
  if (is_scalar(value.kind())) return {value.kind(), typed_scalar(rule, value)};
  ShownValue shown{.kind = value.kind(), .length = value.parts().size()};
  for (std::size_t i = 0; i < shown.length && room > 0; ++i) {
    // A list or a record is not opened unless there is room for something in it.
    if (--room == 0 && !is_scalar(value.parts()[i].kind())) break;
    shown.parts.push_back(first_parts(rule, value.parts()[i], room));
    if (value.kind() == ValueKind::kRecord) shown.parts.back().field = value.fields()[i].name;
  }
  return shown;
}

}  // namespace

bool ShownValue::is_shortened() const {
  return parts.size() < length || std::ranges::any_of(parts, &ShownValue::is_shortened);
}

std::size_t ShownValue::parts_shown() const {
  std::size_t count = parts.size();
  for (const ShownValue& part : parts) count += part.parts_shown();
  return count;
}

ShownValue shown_value(const Rule& rule, const reference::Value& value, std::size_t most) {
  return first_parts(rule, value, most);
}

std::string shown_text(const ShownValue& value) {
  if (is_scalar(value.kind)) return value_text(value.scalar);
  const bool is_record = value.kind == ValueKind::kRecord;
  std::vector<std::string> parts;
  parts.reserve(value.parts.size() + 1);
  for (const ShownValue& part : value.parts) {
    parts.push_back(fmt::format("{}{}{}", part.field, is_record ? ": " : "", shown_text(part)));
  }
  if (parts.size() < value.length) {
    parts.push_back(fmt::format("... {} more", count_text(value.length - parts.size())));
  }
  return fmt::format("{}{}{}", is_record ? '{' : '[', fmt::join(parts, ", "),
                     is_record ? '}' : ']');
}

}  // namespace truehit

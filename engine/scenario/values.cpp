#include "engine/scenario/values.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/rule/limits.h"
#include "engine/scenario/keys.h"
#include "engine/scenario/lookup.h"
#include "engine/scenario/scalars.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

double read_scalar(const Rule& rule, std::string_view name, const ScalarType& type,
                   JsonValue json) {
  if (!json.is_scalar()) json.fail_expecting(scenario::type_in_words(rule, type));
  return json.locating([&] { return scenario::parse_scalar(rule, name, type, json.text()); });
}

void append_record(const Rule& rule, const Input& input, JsonValue record,
                   std::vector<double>& cells) {
  for (const JsonValue member : record.members()) {
    const std::string_view key = member.key();
    const bool known = std::ranges::find(input.fields, key, &Field::name) != input.fields.end();
    if (known || scenario::is_remark(key)) continue;
    member.fail_at_key(fmt::format("{} has no field {}.", backticked(input.name), backticked(key)),
                       spelling_hint(key, names_in(input.fields)));
  }
  for (const Field& field : input.fields) {
    const bool defaulted = field.default_value && !record.find(field.name);
    cells.push_back(defaulted ? *field.default_value
                              : read_scalar(rule, field.name, field.type, record.at(field.name)));
  }
}

}  // namespace

InputValue parse_input(const Rule& rule, const Input& input, std::string_view text,
                       Fractions fractions) {
  if (!input.is_list())
    return {scenario::parse_scalar(rule, input.name, input.type, text, fractions)};
  return read_input(rule, input, JsonDocument(input.name, std::string(text)).root());
}

InputValue read_input(const Rule& rule, const Input& input, JsonValue json) {
  if (!input.is_list()) return {read_scalar(rule, input.name, input.type, json)};
  const std::vector<JsonValue> records = json.elements();
  if (records.size() * input.fields.size() > kMaxOperations) {
    json.fail(
        fmt::format("too long: the limit for a list is {} values.", count_text(kMaxOperations)));
  }
  InputValue list;
  for (const JsonValue record : records) append_record(rule, input, record, list.cells);
  return list;
}

std::string scalar_text(const Rule& rule, const ScalarType& type, double value) {
  if (type.kind == ScalarType::Kind::kBool) return value != 0 ? "true" : "false";
  if (type.kind == ScalarType::Kind::kChoice) return rule.symbols[static_cast<Symbol>(value)];
  return number_text(value);
}

std::string input_text(const Rule& rule, const Input& input, const InputValue& value) {
  if (!input.is_list()) return scalar_text(rule, input.type, value.scalar);
  std::string text = "[";
  for (std::size_t cell = 0; cell < value.cells.size();) {
    text += cell == 0 ? "{" : ",{";
    for (const Field& field : input.fields) {
      const std::string shown = scalar_text(rule, field.type, value.cells[cell++]);
      const bool quoted = field.type.kind == ScalarType::Kind::kChoice;
      text += fmt::format("\"{}\":{},", field.name, quoted ? json_string(shown) : shown);
    }
    text.back() = '}';
  }
  return text + "]";
}

}  // namespace truehit

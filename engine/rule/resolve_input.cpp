#include <unordered_set>

#include "engine/rule/compile_error.h"
#include "engine/rule/faults.h"
#include "engine/rule/resolver.h"
#include "engine/rule/types.h"
#include "engine/text/strings.h"

namespace truehit::rule {

void Resolver::declare_input(const Clause& clause) {
  Input input{.name = std::string(clause.name.text),
              .help = clause.text,
              .at = clause.name.at,
              .type = scalar_type(clause.type),
              .within = clause.within};
  if (!inputs_.emplace(input.name, rule_.inputs.size()).second) {
    throw CompileError(input.at, "there is already an input `{}`.", input.name);
  }
  std::unordered_set<std::string_view> names;
  for (const WrittenField& written : clause.fields) {
    if (!names.insert(written.name.text).second) {
      throw CompileError(written.name.at, "there is already a field `{}`.", written.name.text);
    }
    input.fields.push_back(field(written));
  }
  rule_.inputs.push_back(std::move(input));
}

Field Resolver::field(const WrittenField& written) {
  Field result{std::string(written.name.text), scalar_type(written.type)};
  if (!written.default_value) return result;
  const Literal& literal = *written.default_value;
  result.default_value = value_of(literal);
  if (literal.type != declared_type(result.type).kind ||
      !fits(result.type, *result.default_value) ||
      (literal.type == ValueKind::kNumber && literal.values.low != literal.values.high)) {
    throw CompileError(literal.at, "the default of `{}` is outside its type, {}.", result.name,
                       type_text(rule_, result.type));
  }
  return result;
}

ScalarType Resolver::scalar_type(const WrittenType& written) {
  ScalarType type{written.kind, written.bounds};
  std::unordered_set<std::string> seen;
  for (const Literal& choice : written.choices) {
    if (!seen.insert(lowered(choice.text)).second) {
      throw CompileError(choice.at, "this choice is already listed.")
          .with_hint("Scenarios ignore letter case.");
    }
    type.choices.push_back(static_cast<Symbol>(value_of(choice)));
  }
  return type;
}

double Resolver::value_of(const Literal& literal) {
  if (literal.type != ValueKind::kChoice) return literal.values.low;
  const auto [entry, added] = symbols_.emplace(literal.text, rule_.symbols.size());
  if (added) rule_.symbols.push_back(literal.text);
  return entry->second;
}

}  // namespace truehit::rule

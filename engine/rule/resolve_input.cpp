// The types of inputs, and their fields' defaults.
#include <unordered_set>
#include <utility>

#include "engine/rule/compile_error.h"
#include "engine/rule/faults.h"
#include "engine/rule/resolver.h"
#include "engine/rule/types.h"
#include "engine/text/strings.h"

namespace truehit::rule {
namespace {

// A constant, with or without a minus sign.
std::optional<Literal> signed_constant(const Node& node) {
  if (node.kind == ExprKind::kConstant) return node.constant;
  if (node.kind != ExprKind::kOperation || node.op != Operator::kNegate) return std::nullopt;
  const Node& operand = node.operands[0];
  if (operand.kind != ExprKind::kConstant || operand.constant.type != ValueKind::kNumber) {
    return std::nullopt;
  }
  const double value = 0 - operand.constant.values.low;
  return Literal{.values = {value, value}};
}

// A scalar field's default, if it is a constant. Rules of 0.1.0 could write the number 1 as `1..1`.
std::optional<Literal> constant_default(const WrittenField& field) {
  if (!field.default_value || field.type.depth > 0) return std::nullopt;
  const Node& node = *field.default_value;
  if (node.kind != ExprKind::kRange) return signed_constant(node);
  const std::optional<Literal> low = signed_constant(node.operands[0]);
  const std::optional<Literal> high = signed_constant(node.operands[1]);
  const bool is_one_number = low && high && low->type == ValueKind::kNumber &&
                             high->type == ValueKind::kNumber && low->values == high->values;
  return is_one_number ? low : std::nullopt;
}

}  // namespace

void Resolver::declare_input(const Clause& clause) {
  Input input{.name = std::string(clause.name.text),
              .help = clause.text,
              .at = clause.name.at,
              .type = scalar_type(clause.type),
              .depth = clause.type.depth,
              .within = clause.within};
  if (!inputs_.emplace(input.name, rule_.inputs.size()).second) {
    throw CompileError(input.at, "there is already an input `{}`.", input.name);
  }
  input.fields = fields(clause.type.fields);
  rule_.inputs.push_back(std::move(input));
}

std::vector<Field> Resolver::fields(const std::vector<WrittenField>& written) {
  std::vector<Field> declared;
  declared.reserve(written.size());
  std::unordered_set<std::string_view> names;
  for (const WrittenField& each : written) {
    if (!names.insert(each.name.text).second) {
      throw CompileError(each.name.at, "there is already a field `{}`.", each.name.text);
    }
    Field field{.name = std::string(each.name.text),
                .type = scalar_type(each.type),
                .depth = each.type.depth,
                .fields = fields(each.type.fields)};
    if (const std::optional<Literal> constant = constant_default(each)) {
      field.default_value = value_of(*constant);
      if (constant->type != declared_type(field).kind || !fits(field.type, *field.default_value)) {
        throw CompileError(each.default_value->at, "the default of `{}` is outside its type, {}.",
                           field.name, type_text(rule_, field.type));
      }
    }
    declared.push_back(std::move(field));
  }
  return declared;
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

// Resolves the defaults that are not constants. In them, an earlier field hides an input so named.
void Resolver::field_defaults(const std::vector<WrittenField>& written,
                              std::vector<Field>& fields) {
  Frame outer = std::exchange(frame_, {});
  for (std::uint32_t i = 0; i < fields.size(); ++i) {
    field_defaults(written[i].type.fields, fields[i].fields);
    if (written[i].default_value && !fields[i].default_value) {
      frame_.slots = i;
      frame_.later_fields = std::span(written).subspan(i);
      fields[i].default_formula = Formula{expression(*written[i].default_value), frame_.slots};
    }
    frame_.locals.emplace(written[i].name.text, Local{i});
    frame_.scope.push_back(written[i].name.text);
  }
  frame_ = std::move(outer);
}

}  // namespace truehit::rule

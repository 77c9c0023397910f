// The defaults of inputs and of their fields.
#include <algorithm>
#include <array>

#include "engine/rule/checker.h"
#include "engine/rule/compile_error.h"
#include "engine/rule/faults.h"

namespace truehit::rule {

void Checker::defaults(std::uint32_t input) {
  Input& declared = rule_.inputs[input];
  deepest_ = 0;
  field_defaults(declared.fields, input);
  if (declared.default_value) {
    default_value(*declared.default_value, declared_type(declared), input, {});
  }
  default_heights_[input] = deepest_;
}

void Checker::field_defaults(std::vector<Field>& fields, std::uint32_t input) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    Field& field = fields[i];
    field_defaults(field.fields, input);
    if (!field.default_formula) continue;
    default_value(*field.default_formula, declared_type(field), input, std::span(fields).first(i));
  }
}

void Checker::default_value(Formula& formula, const Type& wanted, std::uint32_t input,
                            std::span<const Field> earlier_fields) {
  Expr& value = formula.value;
  frame_ = {.slots = std::vector<Slot>(formula.slots)};
  for (std::size_t i = 0; i < earlier_fields.size(); ++i) {
    count_steps(1 + earlier_fields[i].type.choices.size() / 8, value.at);
    frame_.slots[i].type = declared_type(earlier_fields[i]);
  }
  const Type type = without_draws(value, "a default");
  if (frame_.inputs_needed > input) {
    throw CompileError(value.at, "a default can only use earlier inputs, and this one reads `{}`.",
                       rule_.inputs[frame_.inputs_needed - 1].name);
  }
  const auto widens = [&] {
    const Type both = join(std::array{wanted, type});
    return both.kind != wanted.kind || both.innermost != wanted.innermost;
  };
  if (!can_join(wanted, type) || widens()) {
    throw CompileError(value.at, "`{}` is {}, but its default is {}.", wanted.name,
                       described(wanted), described_beside(type, wanted));
  }
  if (type.origin == Origin::kWritten) {
    for (const Symbol choice : type.choices) {
      if (std::ranges::binary_search(wanted.choices, choice)) continue;
      throw not_among(value.at, choice, wanted.declared->choices);
    }
  }
  check_written_default(value, wanted);
}

// Any other value is checked when a case works it out.
void Checker::check_written_default(const Expr& value, const Type& wanted) const {
  if (value.kind == ExprKind::kList) {
    for (const Expr& element : value.operands) check_written_default(element, wanted);
  }
  if (const auto number = written_number(value); number && !fits(*wanted.declared, *number)) {
    throw CompileError(value.at, "the default of `{}` is outside its type, {}.", wanted.name,
                       type_text(rule_, *wanted.declared));
  }
}

}  // namespace truehit::rule

#include "engine/rule/types.h"

#include <algorithm>

namespace truehit::rule {
namespace {

std::string noun(ValueKind kind) {
  switch (kind) {
    case ValueKind::kBool: return "bool";
    case ValueKind::kNumber: return "number";
    case ValueKind::kChoice: return "choice";
    case ValueKind::kList: return "list";
    case ValueKind::kRecord: return "record";
  }
  return "";
}

bool same_field(const Field& a, const Field& b) {
  return a.name == b.name && a.type.kind == b.type.kind && a.type.bounds == b.type.bounds &&
         a.type.choices == b.type.choices;
}

bool can_join_kinds(ValueKind a, ValueKind b) {
  return a == b || (Type{a}.is_numeric() && Type{b}.is_numeric());
}

// Kinds that can be joined differ only where a bool meets a number.
ValueKind joined(ValueKind a, ValueKind b) {
  return a == b ? a : ValueKind::kNumber;
}

Origin joined(Origin a, Origin b) {
  if (a == Origin::kArgument || b == Origin::kArgument) return Origin::kArgument;
  return a == b ? a : Origin::kInput;
}

}  // namespace

Type declared_type(const ScalarType& declared) {
  if (declared.kind == ScalarType::Kind::kBool) return {.kind = ValueKind::kBool};
  if (declared.kind != ScalarType::Kind::kChoice) return {.kind = ValueKind::kNumber};
  Type type{.kind = ValueKind::kChoice, .origin = Origin::kInput, .choices = declared.choices};
  std::ranges::sort(type.choices);
  return type;
}

Type element_type(Type list) {
  list.kind = list.element;
  list.element = Type{}.element;
  return list;
}

Type list_type(Type element) {
  element.element = element.kind;
  element.kind = ValueKind::kList;
  return element;
}

bool can_join(const Rule& rule, const Type& a, const Type& b) {
  if (!can_join_kinds(a.kind, b.kind) || !can_join_kinds(a.element, b.element)) return false;
  return a.input == b.input ||
         std::ranges::equal(rule.inputs[a.input].fields, rule.inputs[b.input].fields, same_field);
}

Type join(std::span<const Type> types) {
  Type all = types.front();
  for (const Type& type : types.subspan(1)) {
    all.kind = joined(all.kind, type.kind);
    all.element = joined(all.element, type.element);
    all.random = all.random || type.random;
    all.origin = joined(all.origin, type.origin);
    all.choices.insert(all.choices.end(), type.choices.begin(), type.choices.end());
  }
  std::ranges::sort(all.choices);
  all.choices.erase(std::unique(all.choices.begin(), all.choices.end()), all.choices.end());
  return all;
}

std::string described(const Type& type) {
  return "a " + noun(type.kind) +
         (type.kind == ValueKind::kList ? " of " + noun(type.element) + "s" : "");
}

}  // namespace truehit::rule

#include "engine/rule/types.h"

#include <algorithm>
#include <utility>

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
         a.type.choices == b.type.choices && a.depth == b.depth &&
         std::ranges::equal(a.fields, b.fields, same_field);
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

template <typename Declaration>
Type type_declared_by(const Declaration& declaration) {
  Type type{.name = declaration.name, .declared = &declaration.type};
  if (!declaration.fields.empty()) {
    type.kind = ValueKind::kRecord;
    type.fields = &declaration.fields;
  } else if (declaration.type.kind == ScalarType::Kind::kBool) {
    type.kind = ValueKind::kBool;
  } else if (declaration.type.kind == ScalarType::Kind::kChoice) {
    type.kind = ValueKind::kChoice;
    type.origin = Origin::kInput;
    type.choices = declaration.type.choices;
    std::ranges::sort(type.choices);
  }
  for (std::uint32_t level = 0; level < declaration.depth; ++level)
    type = list_type(std::move(type));
  return type;
}

}  // namespace

Type declared_type(const Input& input) {
  return type_declared_by(input);
}

Type declared_type(const Field& field) {
  return type_declared_by(field);
}

Type element_type(Type list) {
  list.spelt_out = false;
  if (--list.depth > 0) return list;
  list.kind = std::exchange(list.innermost, Type{}.innermost);
  list.empty = false;
  return list;
}

Type list_type(Type element) {
  if (element.depth++ == 0) element.innermost = std::exchange(element.kind, ValueKind::kList);
  element.spelt_out = false;
  return element;
}

bool gives_way(const Type& a, const Type& b) {
  return a.empty && a.depth <= b.depth;
}

bool can_join(const Type& a, const Type& b) {
  if (gives_way(a, b) || gives_way(b, a)) return true;
  if (a.depth != b.depth || !can_join_kinds(a.kind, b.kind) ||
      !can_join_kinds(a.innermost, b.innermost)) {
    return false;
  }
  return a.fields == b.fields || std::ranges::equal(*a.fields, *b.fields, same_field);
}

Type join(std::span<const Type> types) {
  const Type* fullest = &types.front();
  for (const Type& type : types) {
    if (gives_way(*fullest, type)) fullest = &type;
  }
  Type all = *fullest;
  for (const Type& type : types) {
    all.random = all.random || type.random;
    all.spelt_out = all.spelt_out && type.spelt_out;
    if (&type == fullest || type.empty) continue;
    all.kind = joined(all.kind, type.kind);
    all.innermost = joined(all.innermost, type.innermost);
    all.origin = joined(all.origin, type.origin);
    all.choices.insert(all.choices.end(), type.choices.begin(), type.choices.end());
  }
  std::ranges::sort(all.choices);
  all.choices.erase(std::unique(all.choices.begin(), all.choices.end()), all.choices.end());
  return all;
}

std::string described(const Type& type) {
  std::string text = "a " + noun(type.kind);
  for (std::uint32_t level = 1; level < type.depth; ++level) text += " of lists";
  return type.is_list() && !type.empty ? text + " of " + noun(type.innermost) + "s" : text;
}

std::string described_beside(const Type& type, const Type& other) {
  const std::string text = described(type);
  return text == described(other) ? text + " with other fields" : text;
}

}  // namespace truehit::rule

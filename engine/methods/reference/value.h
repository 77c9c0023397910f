// A value as the plain walk holds it: a scalar, a list or a record.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "engine/rule/tree.h"

namespace truehit::reference {

// A copy shares its parts with the original until either is changed.
class Value {
 public:
  Value() = default;
  Value(ValueKind kind, double number) : kind_(kind), number_(number) {}

  // For as long as the list lives, its length is part of `*held`, if that is given.
  static Value list(std::vector<Value> elements, std::size_t* held) {
    return {ValueKind::kList, std::make_shared<Parts>(std::move(elements), held)};
  }

  static Value record(std::vector<Value> values, std::span<const Field> fields) {
    return {ValueKind::kRecord, std::make_shared<Parts>(std::move(values), nullptr, fields)};
  }

  ValueKind kind() const { return kind_; }
  double number() const { return number_; }

  // A list's elements, or the values of a record's fields.
  const std::vector<Value>& parts() const { return parts_->values; }
  std::span<const Field> fields() const { return parts_->fields; }

  bool shares_parts() const { return parts_.use_count() > 1; }
  Value& unshared_part(std::size_t i) { return parts_->values[i]; }

 private:
  struct Parts {
    Parts(std::vector<Value> all, std::size_t* count, std::span<const Field> declared = {})
        : values(std::move(all)), fields(declared), held(count) {
      if (held != nullptr) *held += values.size();
    }
    Parts(const Parts&) = delete;
    Parts& operator=(const Parts&) = delete;
    ~Parts() {
      if (held != nullptr) *held -= values.size();
    }

    std::vector<Value> values;
    std::span<const Field> fields;
    std::size_t* held;
  };

  Value(ValueKind kind, std::shared_ptr<Parts> parts) : kind_(kind), parts_(std::move(parts)) {}

  ValueKind kind_ = ValueKind::kNumber;
  double number_ = 0;
  std::shared_ptr<Parts> parts_;
};

}  // namespace truehit::reference

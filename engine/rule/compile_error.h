// How the stages of the compiler report a fault in the text. compile_rule() adds the line.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/rule/tree.h"

namespace truehit::rule {

struct Mistake : std::runtime_error {
  Mistake(Position place, const std::string& message) : std::runtime_error(message), at(place) {}

  Position at;
  std::optional<Position> called_from;  // if `at` is in a function: the call that led there
};

// The stretch from the start of `first` to the end of `last`.
inline Position through(Position first, Position last) {
  return {first.source, first.offset, last.offset + last.length - first.offset};
}

// These refuse what is past kMaxNesting and kMaxTreeHeight.
void check_nesting(std::size_t depth, Position at);
void check_height(std::size_t height, Position at);

}  // namespace truehit::rule

// How the stages of the compiler report a fault in the text. compile.cpp makes it an InputError.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/rule/tree.h"

namespace truehit::rule {

struct CompileError : std::runtime_error {
  CompileError(Position where, const std::string& message, std::string_view what_to_try = {})
      : std::runtime_error(message), at(where), hint(what_to_try) {}

  Position at;
  std::string hint;
  std::optional<Position> called_from;  // if `at` is in a function: the call that led there
};

// The stretch from the start of `first` to the end of `last`.
inline Position through(Position first, Position last) {
  return {first.source, first.offset, last.offset + last.length - first.offset};
}

void check_nesting(std::size_t depth, Position at);  // against kMaxNesting
void check_height(std::size_t height, Position at);  // against kMaxTreeHeight

}  // namespace truehit::rule

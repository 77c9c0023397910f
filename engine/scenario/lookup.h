// A rule's inputs and outputs, by the names that users type.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/rule/tree.h"

namespace truehit {

// The input's index in Rule::inputs.
std::optional<std::size_t> find_input(const Rule& rule, std::string_view name);

// The index of an input or an output. An unknown name is an InputError that suggests the nearest
// one. The caller adds where the name came from.
std::size_t input_named(const Rule& rule, std::string_view name);
std::size_t output_named(const Rule& rule, std::string_view name);

// The names of inputs, outputs or fields.
template <class Named>
std::vector<std::string> names_in(const std::vector<Named>& things) {
  std::vector<std::string> names;
  names.reserve(things.size());
  for (const Named& thing : things) names.push_back(thing.name);
  return names;
}

}  // namespace truehit

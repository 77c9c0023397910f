// A rule between the resolver and the checker: names are indices, but nothing has a type yet.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/rule/syntax.h"
#include "engine/rule/tree.h"

namespace truehit::rule {

// A function as written. The checker makes an instance of it for each way in which it is called.
struct Definition {
  Function function;
  std::vector<Name> parameters;
  Position at;
  std::vector<Position> calls;  // of its name, if a built-in function has that name too
  bool bypassed = false;        // whether a call below it means that built-in function
};

// Until its expressions are checked, `index` of a kCall is in `definitions`, of a kField in
// `field_names`, and of a kMatch in `patterns`.
struct ResolvedRule {
  Rule rule;
  std::vector<Definition> definitions;
  std::vector<std::string_view> field_names;
  std::vector<std::vector<Literal>> patterns;  // of all arms. A choice's `values` is its symbol.
};

// The candidates for a hint on a misspelt name.
template <class Named>
std::vector<std::string> names_in(const Named& all) {
  std::vector<std::string> names(all.size());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = all[i].name;
  return names;
}

}  // namespace truehit::rule

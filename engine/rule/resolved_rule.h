// A rule between the resolver and the checker: names are indices, but nothing has a type yet.
#pragma once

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

// Adds the statements of a rule, with those of the files that it uses spliced in.
void resolve_rule(ResolvedRule& resolved, const std::vector<Clause>& clauses);

// An expression over the inputs of resolved.rule.
Formula resolve_query(ResolvedRule& resolved, const Node& query);

// Fills in types and randomness, and makes the functions' instances.
void check_rule(ResolvedRule& resolved);
void check_query(ResolvedRule& resolved, Formula& query);

}  // namespace truehit::rule

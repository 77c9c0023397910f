// Rule text to checked tree. A fault is an InputError that shows the line with a caret.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "engine/rule/tree.h"
#include "engine/text/files.h"

namespace truehit {

// `use` looks among the built-in rules and then in `folder`.
Rule compile_rule(Source source, const std::filesystem::path& folder = {},
                  const Loader& loader = {});

// A built-in rule by name, or else a rule file, whose path is relative to `folder`.
Rule load_rule(std::string_view name_or_path, const std::filesystem::path& folder = {},
               const Loader& loader = {});

// An expression over a rule's inputs, such as a claim's "aim / 100".
struct Query {
  Source source;  // what positions in `formula` refer to, as one more after the rule's sources
  Formula formula;
};

Query compile_query(const Rule& rule, Source source);

// Every file of scenarios/rules, by name. Those that hold only shared parts have no outputs.
std::span<const BuiltInRule> built_in_rules();

}  // namespace truehit

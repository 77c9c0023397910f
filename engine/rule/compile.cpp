#include "engine/rule/compile.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "engine/rule/checker.h"
#include "engine/rule/compile_error.h"
#include "engine/rule/faults.h"
#include "engine/rule/limits.h"
#include "engine/rule/parser.h"
#include "engine/rule/resolver.h"
#include "engine/text/error.h"
#include "engine/text/files.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

namespace fs = std::filesystem;

constexpr SizeLimit kRuleSize{kMaxRuleBytes, "a rule"};

// A rule's text, and how to find the files that it uses.
struct RuleFile {
  Source source;
  fs::path folder;
  std::string identity;  // equal for all paths to one file; empty for text that has no file
};

std::optional<RuleFile> find_built_in(std::string_view name, const Loader& loader) {
  for (const BuiltInRule& built_in :
       loader.built_in_rules.empty() ? built_in_rules() : loader.built_in_rules) {
    if (built_in.name != name) continue;
    return RuleFile{{std::string(name), std::string(built_in.text), true}, {}, std::string(name)};
  }
  return std::nullopt;
}

// "dice" and "dice.rule" both name the file dice.rule.
std::optional<RuleFile> find_rule(std::string_view name, const fs::path& folder,
                                  const Loader& loader) {
  if (auto built_in = find_built_in(name, loader)) return built_in;
  for (const std::string& spelling : {fmt::format("{}.rule", name), std::string(name)}) {
    const fs::path path = (folder / spelling).lexically_normal();
    if (loader.files->kind(path) != Files::Kind::kFile) continue;
    return RuleFile{{path.string(), loader.read_text(path, kRuleSize)},
                    path.parent_path(),
                    "file " + loader.files->identity(path).string()};
  }
  return std::nullopt;
}

InputError no_such_rule(Place place, std::string_view name, const fs::path& folder,
                        const Loader& loader) {
  std::vector<std::string> names = names_in(built_in_rules());
  const bool has_extension = name.ends_with(".rule");
  const fs::path subfolder = fs::path(name).parent_path();
  for (const fs::path& path : loader.files->beside(folder / name)) {
    if (path.extension() != ".rule") continue;
    names.push_back((subfolder / (has_extension ? path.filename() : path.stem())).string());
  }
  std::ranges::sort(names);
  return {std::move(place),
          printable(fmt::format("there is no built-in rule `{}`, and no file {}{}.", name,
                                (folder / name).lexically_normal().string(),
                                has_extension ? "" : ".rule")),
          printable(spelling_hint(name, names))};
}

// Parses a rule and the files that it uses into one list of statements.
class UseExpander {
 public:
  explicit UseExpander(const Loader& loader) : loader_(loader) {}

  std::vector<rule::Clause> clauses;
  std::deque<Source> sources;  // the clauses point into them, so they must not move
  std::vector<Use> uses;

  void add(RuleFile file, std::size_t depth = 0) {
    included_.insert(file.identity);
    const auto index = static_cast<std::uint32_t>(sources.size());
    const std::string& text = sources.emplace_back(std::move(file.source)).text;
    bytes_ += text.size();
    if (bytes_ > kMaxRuleBytes) {
      throw InputError(
          Place{sources[0].name},
          fmt::format("a rule, with the files that it uses, is past the limit of {} MB.",
                      kMaxRuleBytes >> 20));
    }
    rule::Parser parser(text, index, types_);
    while (std::optional<rule::Clause> clause = parser.next_statement()) {
      if (clause->kind == rule::Clause::Kind::kUse) {
        use(*clause, file, depth + 1);
      } else {
        clauses.push_back(std::move(*clause));
      }
    }
  }

 private:
  void use(const rule::Clause& clause, const RuleFile& user, std::size_t depth) {
    uses.push_back({clause.extent});
    if (!asked_for_.emplace(user.folder, clause.text).second) return;
    rule::check_nesting(depth, clause.at);
    const auto place = [&] { return place_of(sources[clause.at.source], clause.at); };
    std::optional<RuleFile> used;
    try {
      used = user.source.built_in ? find_built_in(clause.text, loader_)
                                  : find_rule(clause.text, user.folder, loader_);
    } catch (const InputError& error) {
      std::vector<Diagnostic> diagnostics = error.diagnostics();
      diagnostics.back().related.push_back({place(), "in this `use`:"});
      throw InputError(std::move(diagnostics));
    }
    if (!used) throw no_such_rule(place(), clause.text, user.folder, loader_);
    if (included_.contains(used->identity)) return;
    uses.back().source = static_cast<std::uint32_t>(sources.size());
    add(std::move(*used), depth);
  }

  const Loader& loader_;
  std::set<std::string> included_;
  std::set<std::pair<fs::path, std::string>> asked_for_;  // to read no file twice
  rule::NamedTypes types_;
  std::size_t bytes_ = 0;
};

Rule compile_file(RuleFile file, const Loader& loader) {
  UseExpander expander(loader);
  rule::ResolvedRule resolved;
  resolved.rule.name = file.source.name;
  if (file.source.name.ends_with(".rule")) resolved.rule.name = fs::path(file.source.name).stem();
  resolved.rule.help = rule::opening_comment(file.source.text);
  try {
    expander.add(std::move(file));
    for (const Source& source : expander.sources) resolved.built_in.push_back(source.built_in);
    rule::Resolver(resolved).whole_rule(expander.clauses);
    rule::Checker(resolved).whole_rule();
  } catch (const rule::CompileError& error) {
    const auto place = [&](Position at) { return place_of(expander.sources[at.source], at); };
    Diagnostic diagnostic{place(error.at), error.what(), error.hint};
    if (error.called_from) diagnostic.related = {{place(*error.called_from), "in this call:"}};
    throw InputError(std::vector{diagnostic});
  }
  resolved.rule.uses = std::move(expander.uses);
  for (Source& source : expander.sources) resolved.rule.sources.push_back(std::move(source));
  return std::move(resolved.rule);
}

}  // namespace

Rule compile_rule(Source source, const fs::path& folder, const Loader& loader) {
  return compile_file({std::move(source), folder}, loader);
}

Rule load_rule(std::string_view name_or_path, const fs::path& folder, const Loader& loader) {
  std::optional<RuleFile> file = find_rule(name_or_path, folder, loader);
  if (!file) throw no_such_rule({}, name_or_path, folder, loader);
  return compile_file(std::move(*file), loader);
}

Query compile_query(const Rule& rule, Source source) {
  if (source.text.size() > kMaxRuleBytes) {
    throw InputError(Place{source.name},
                     fmt::format("an expression is past the limit of {} MB.", kMaxRuleBytes >> 20));
  }
  rule::ResolvedRule resolved;
  resolved.rule.symbols = rule.symbols;
  for (const Input& input : rule.inputs) {
    resolved.rule.inputs.push_back(
        {.name = input.name, .type = input.type, .depth = input.depth, .fields = input.fields});
  }
  try {
    // The query is numbered after the rule's sources, so that its positions differ from theirs.
    const auto index = static_cast<std::uint32_t>(rule.sources.size());
    rule::NamedTypes none;
    Formula formula =
        rule::Resolver(resolved).formula(rule::Parser(source.text, index, none).whole_expression());
    rule::Checker(resolved).query(formula);
    return {std::move(source), std::move(formula)};
  } catch (const rule::CompileError& error) {
    throw InputError(place_of(source, error.at), error.what(), error.hint);
  }
}

std::span<const BuiltInRule> built_in_rules() {
  static const std::vector<BuiltInRule> rules = {
#include "built_in_rules.inc"
  };
  return rules;
}

}  // namespace truehit

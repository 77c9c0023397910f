#include "engine/scenario/scenario_reader.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "engine/rule/compile.h"
#include "engine/scenario/keys.h"
#include "engine/scenario/layer.h"
#include "engine/scenario/values.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

// A name may be a number, since cases are often named after a level or an id.
std::string read_name(JsonValue name) {
  const std::string_view text = name.is(JsonKind::kNumber) ? name.text() : name.string();
  if (trimmed(text).empty()) name.fail("a name cannot be empty.");
  return std::string(text);
}

std::optional<std::uint64_t> read_count(JsonValue object, std::string_view key,
                                        std::uint64_t (*parse)(std::string_view),
                                        std::optional<std::uint64_t> otherwise = {}) {
  const std::optional<JsonValue> count = object.find(key);
  if (!count) return otherwise;
  if (!count->is_scalar()) count->fail_expecting("a whole number");
  return count->locating([&] { return parse(count->text()); });
}

double read_budget_share(JsonValue entry) {
  const std::optional<JsonValue> share = entry.find("budget_share");
  if (!share) return 1;
  const double value = share->is_scalar() ? parse_number_or_fraction(share->text()).value_or(0) : 0;
  if (value <= 0 || value > 1) share->fail_expecting("a share above 0 and at most 1");
  return value;
}

// Adds the overriding assignments to the description, which may name the file's own values.
void describe_overrides(Scenario& scenario, const std::vector<std::string>& assignments) {
  std::string used;
  for (const std::string& assignment : assignments) {
    if (find_input(*scenario.rule, assigned_name(assignment))) used += ' ' + printable(assignment);
  }
  if (used.empty()) return;
  scenario.description +=
      (scenario.description.empty() ? "" : "\n") + ("Changed for this run:" + used);
}

// Appends `entry`, and numbers its cases after those that the scenario has.
void add_entry(Scenario& scenario, CaseEntry entry) {
  entry.first_case = scenario.entries.empty() ? 0 : scenario.case_count();
  double count = 1;
  for (const Axis& axis : entry.axes) count *= static_cast<double>(axis.size());
  check_case_count(static_cast<double>(entry.first_case) + count);
  entry.case_count = static_cast<std::size_t>(count);
  scenario.entries.push_back(std::move(entry));
}

// A file's name can hold any bytes, and reports need UTF-8.
std::string name_from_path(const std::filesystem::path& path, const Loader& loader) {
  if (path == "-") return "stdin";
  return loader.decode("the name of " + path.string(), path.stem().string());
}

std::string name_of_case(JsonValue json, std::size_t index) {
  return json.find("name") ? read_name(json.at("name")) : std::to_string(index + 1);
}

std::vector<std::string> sorted_case_names(JsonValue top) {
  std::vector<std::string> names;
  if (const std::optional<JsonValue> cases = top.find("cases")) {
    for (const JsonValue json : cases->elements()) {
      check_keys(json, {"name", "inputs", "sweep", "claims", "trials", "budget_share"});
      names.push_back(name_of_case(json, names.size()));
    }
  }
  std::ranges::sort(names);
  return names;
}

void keep_compared_entries(Scenario& scenario) {
  std::set<std::string> names;
  const auto note = [&](const Claims& claims) {
    for (const auto& claim : claims) {
      if (claim->is_between_cases()) names.insert(claim->written);
    }
  };
  note(scenario.claims);
  for (const CaseEntry& entry : scenario.entries) note(entry.claims);
  for (const CaseEntry& entry : scenario.entries) {
    if (!names.contains(entry.name)) continue;
    // An axis that leads, even with nothing to lead, finds a value without a search.
    for (Axis& axis : (scenario.compared[entry.name] = entry).axes) {
      if (!axis.leads() && !scenario.rule->inputs[axis.input()].is_list()) axis.lead({});
    }
  }
}

// Whether the run sets an input that leads others to a value at which the entry has no case.
bool lacks_set_value(const CaseEntry& entry, const Layer& overriding) {
  return std::ranges::any_of(overriding.assignments, [&](const Assignment& set) {
    const auto axis = std::ranges::find(entry.axes, set.input, &Axis::input);
    return axis != entry.axes.end() && axis->leads() && !axis->has(set.value);
  });
}

void read_cases(JsonValue top, const Overrides& overrides, Scenario& scenario) {
  const Rule& rule = *scenario.rule;
  const LayerReader layers(rule);
  const Layer shared = layers.read(top);
  const Layer overriding = parse_layer(rule, overrides.assignments);
  const std::optional<std::uint64_t> trials = read_count(top, "trials", parse_trials);
  scenario.assignments = shared.assignments;
  scenario.overrides = overriding.assignments;
  const std::vector<std::string> names = sorted_case_names(top);
  scenario.claims = read_claims(rule, top, names);

  const auto add = [&](JsonValue json, CaseEntry entry) {
    entry.axes =
        reading_setting("set", [&] { return overlaid(rule, std::move(entry.axes), overriding); });
    if (overrides.trials) entry.trials = overrides.trials;
    json.find("sweep").value_or(json).locating([&] { add_entry(scenario, std::move(entry)); });
  };
  const std::optional<JsonValue> cases = top.find("cases");
  if (!cases) return add(top, {.axes = shared.axes, .trials = trials});

  const std::vector<JsonValue> elements = cases->elements();
  std::uint64_t left_out = 0;
  for (std::size_t index = 0; index < elements.size(); ++index) {
    const JsonValue json = elements[index];
    const Layer own = layers.read(json);
    const std::string name = name_of_case(json, index);
    CaseEntry entry{.name = name,
                    .note = read_remarks(json),
                    .assignments = own.assignments,
                    .axes = json.locating([&] { return overlaid(rule, shared.axes, own); }),
                    .trials = read_count(json, "trials", parse_trials, trials),
                    .budget_share = read_budget_share(json),
                    .claims = read_claims(rule, json, names, name)};
    // If no entry has the value, the last one is added, to be refused with the values that it has.
    if (lacks_set_value(entry, overriding) && left_out + 1 < elements.size()) {
      ++left_out;
    } else {
      add(json, std::move(entry));
    }
  }
  if (left_out > 0) {
    scenario.description +=
        (scenario.description.empty() ? "" : "\n") +
        ("Left out, for lack of the value that is set: " + counted(left_out, "named case") + ".");
  }
  if (scenario.entries.empty()) {
    cases->fail("there is no case to run.", "Add one, or remove `cases`.");
  }
  keep_compared_entries(scenario);
}

}  // namespace

bool is_built_in_rule(std::string_view name) {
  return std::ranges::any_of(built_in_rules(),
                             [&](const BuiltInRule& rule) { return rule.name == name; });
}

ScenarioReader::ScenarioReader(const Overrides& overrides, const Loader& loader)
    : overrides_(overrides), loader_(loader) {
  for (const std::string& assignment : overrides.assignments) assigned_name(assignment);
  if (overrides.rule) replacement_ = named_rule(*overrides.rule, {});
}

Scenario ScenarioReader::from_json(std::string text, const std::filesystem::path& path) {
  // No list of a scenario has a use for more entries than a run has cases.
  const JsonDocument document(file_name(path), std::move(text), kMaxCases);
  const JsonValue top = document.root();
  if (top.find("format") && top.find("version")) {
    top.fail("this is a run's results, not a scenario.", "Keep results outside scenario folders.");
  }
  check_keys(top, {"name", "rule", "inputs", "sweep", "claims", "trials", "seed", "cases"});
  Scenario scenario{
      .name = top.find("name") ? read_name(top.at("name")) : name_from_path(path, loader_),
      .description = read_remarks(top),
      .path = path.string(),
      .seed = overrides_.seed.value_or(read_count(top, "seed", parse_seed).value_or(kDefaultSeed))};
  use_rule(scenario, replacement_ ? replacement_ : rule_of(top, scenario));
  read_cases(top, overrides_, scenario);
  describe_overrides(scenario, overrides_.assignments);
  return scenario;
}

Scenario ScenarioReader::from_rule(const std::filesystem::path& name_or_path) {
  Scenario scenario{.name = name_from_path(name_or_path, loader_),
                    .path = name_or_path.string(),
                    .seed = overrides_.seed.value_or(kDefaultSeed)};
  use_rule(scenario, replacement_ ? replacement_ : named_rule(scenario.path, {}));
  Layer overriding = parse_layer(*scenario.rule, overrides_.assignments);
  scenario.overrides = std::move(overriding.assignments);
  add_entry(scenario, {.axes = std::move(overriding.axes), .trials = overrides_.trials});
  return scenario;
}

void ScenarioReader::use_rule(Scenario& scenario, std::shared_ptr<const Rule> rule) {
  if (rule->outputs.empty()) {
    throw InputError(
        Place{file_name(scenario.path)},
        "the rule " + backticked(rule->name) + " has no `output`, so there is nothing to roll.");
  }
  for (const Input& input : rule->inputs) input_names_.insert(input.name);
  scenario.rule = std::move(rule);
}

std::shared_ptr<const Rule> ScenarioReader::rule_of(JsonValue top, const Scenario& scenario) {
  const JsonValue json = top.at("rule");
  if (!json.is(JsonKind::kString) && !json.is(JsonKind::kList)) {
    json.fail_expecting("a built-in rule's name, a rule file's path or a list of lines");
  }
  const std::filesystem::path folder = std::filesystem::path(scenario.path).parent_path();
  std::string text = read_lines(json);
  return json.locating([&]() -> std::shared_ptr<const Rule> {
    if (json.is(JsonKind::kString) && text.find('\n') == std::string::npos) {
      std::ranges::replace(text, '\\', '/');  // a path typed on Windows
      return named_rule(trimmed(text), folder);
    }
    Rule rule = compile_rule({"inline rule", text + "\n"}, folder, loader_);
    rule.name = scenario.name;
    return std::make_shared<const Rule>(std::move(rule));
  });
}

std::shared_ptr<const Rule> ScenarioReader::named_rule(std::string_view name,
                                                       const std::filesystem::path& folder) {
  std::shared_ptr<const Rule>& rule = named_rules_[is_built_in_rule(name) ? name : folder / name];
  if (!rule) rule = std::make_shared<const Rule>(load_rule(name, folder, loader_));
  return rule;
}

void ScenarioReader::check_assignments_were_used() const {
  for (const std::string& assignment : overrides_.assignments) {
    const std::string name(assigned_name(assignment));
    if (input_names_.contains(name)) continue;
    const std::vector<std::string> names(input_names_.begin(), input_names_.end());
    const std::string list = name.substr(0, name.find('['));
    const std::string hint = input_names_.contains(list)
                                 ? backticked(list) +
                                       " can be set here only as a whole. Edit the scenario, or if "
                                       "it was imported, give this to `import`."
                                 : spelling_hint(name, names);
    throw InputError(std::vector{
        Diagnostic{.message = "no rule of this run has an input " + backticked(name) + ".",
                   .hint = hint,
                   .setting = "set"}});
  }
}

}  // namespace truehit

#include "engine/scenario/layer.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/scenario/keys.h"
#include "engine/scenario/sweep.h"
#include "engine/scenario/values.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

// Twenty inputs of two values each already pass the limit on cases.
constexpr std::size_t kMaxAxes = 64;

bool has_followers(JsonValue json) {
  return json.is(JsonKind::kObject) && json.find("values") && json.find("with");
}

// The values that a layer gives an input, if it gives no other input values with them.
std::optional<Axis> bare_values(const Layer& layer, std::size_t input) {
  const auto axis = std::ranges::find(layer.axes, input, &Axis::input);
  if (axis != layer.axes.end()) return axis->leads() ? std::nullopt : std::optional(*axis);
  const auto assignment = std::ranges::find(layer.assignments, input, &Assignment::input);
  if (assignment == layer.assignments.end()) return std::nullopt;
  return Axis(input, std::vector{assignment->value});
}

std::set<std::size_t> inputs_of(const Layer& layer) {
  std::set<std::size_t> inputs;
  for (const Assignment& assignment : layer.assignments) inputs.insert(assignment.input);
  for (const Axis& axis : layer.axes) {
    inputs.insert(axis.input());
    for (const Axis& follower : axis.followers()) inputs.insert(follower.input());
  }
  return inputs;
}

}  // namespace

std::vector<Axis> overlaid(const Rule& rule, std::vector<Axis> axes, const Layer& layer) {
  if (axes.empty()) return layer.axes;
  const std::set<std::size_t> overruled = inputs_of(layer);
  std::vector<Axis> remaining;
  for (Axis& axis : axes) {
    if (overruled.contains(axis.input())) {
      const std::optional<Axis> wanted = bare_values(layer, axis.input());
      if (!axis.leads() || !wanted) continue;
      axis = axis.narrowed_to(rule, *wanted);
    }
    for (const std::size_t input : overruled) axis.drop_follower(input);
    remaining.push_back(std::move(axis));
  }
  for (const Axis& axis : layer.axes) {
    if (std::ranges::count(remaining, axis.input(), &Axis::input) == 0) remaining.push_back(axis);
  }
  return remaining;
}

LayerReader::LayerReader(const Rule& rule) : rule_(rule) {
  for (std::size_t index = 0; index < rule.inputs.size(); ++index) {
    const std::string_view name = rule.inputs[index].name;
    inputs_.emplace(name, index);
    for (std::size_t dot = 0; (dot = name.find('.', dot + 1)) != std::string_view::npos;) {
      groups_.insert(name.substr(0, dot));
    }
  }
}

Layer LayerReader::read(JsonValue object) const {
  Layer layer;
  for (const Mention& mention : mentions(object, "inputs")) {
    const Input& input = rule_.inputs[mention.input];
    if (!input.is_list() && !mention.json.is_scalar()) {
      mention.json.fail("expected " + type_in_words(rule_, input.type) + ".",
                        "To try several values, move it to `sweep`.");
    }
    layer.assignments.push_back({mention.input, read_input(rule_, input, mention.json)});
  }
  std::set<std::size_t> swept;
  for (const Mention& mention : mentions(object, "sweep")) {
    if (layer.axes.size() == kMaxAxes) {
      mention.json.fail_at_key(fmt::format("the limit for a sweep is {} inputs.", kMaxAxes));
    }
    const Axis& axis = layer.axes.emplace_back(has_followers(mention.json)
                                                   ? read_leading_axis(mention)
                                                   : read_axis(rule_, mention.input, mention.json));
    const auto add_once = [&](std::size_t input) {
      if (swept.insert(input).second) return;
      mention.json.fail_at_key(backticked(rule_.inputs[input].name) + " is swept twice.",
                               "Keep one.");
    };
    add_once(axis.input());
    for (const Axis& follower : axis.followers()) add_once(follower.input());
  }
  return layer;
}

Axis LayerReader::read_leading_axis(const Mention& leader) const {
  check_keys(leader.json, {"values", "with"});
  const Input& input = rule_.inputs[leader.input];
  if (input.is_list()) {
    leader.json.fail_at_key(
        "other inputs cannot be swept with a list.",
        "Put " + backticked(input.name) + " under the `with` of another input.");
  }
  Axis axis = read_axis(rule_, leader.input, leader.json.at("values"));
  std::vector<Axis> followers;
  for (const Mention& mention : mentions(leader.json, "with")) {
    const Axis& follower = followers.emplace_back(read_axis(rule_, mention.input, mention.json));
    if (follower.size() == axis.size()) continue;
    mention.json.fail(fmt::format("expected a value for each of the {} of {}, but found {}.",
                                  axis.size(), backticked(input.name), follower.size()));
  }
  axis.lead(std::move(followers));
  return axis;
}

std::vector<LayerReader::Mention> LayerReader::mentions(JsonValue object,
                                                        std::string_view key) const {
  std::vector<Mention> found;
  if (const std::optional<JsonValue> group = object.find(key)) collect(*group, "", found);
  std::set<std::size_t> seen;
  for (const Mention& mention : found) {
    if (seen.insert(mention.input).second) continue;
    mention.json.fail_at_key(backticked(rule_.inputs[mention.input].name) +
                                 " is repeated: nested and dotted keys mean the same.",
                             "Keep one.");
  }
  return found;
}

void LayerReader::collect(JsonValue group, const std::string& prefix,
                          std::vector<Mention>& found) const {
  for (const JsonValue member : group.members()) {
    const std::string name = prefix + std::string(member.key());
    const auto input = inputs_.find(name);
    const bool is_input = input != inputs_.end();
    // A name can be both an input and a group. Then an object is the group, unless it is a sweep.
    const bool nested = !is_input || (member.is(JsonKind::kObject) && !member.find("from") &&
                                      !has_followers(member));
    if (nested && groups_.contains(name)) {
      collect(member, name + ".", found);
    } else if (is_input) {
      found.push_back({input->second, member});
    } else if (!is_remark(member.key())) {
      std::vector<std::string> names = names_in(rule_.inputs);
      if (member.is(JsonKind::kObject)) names.insert(names.end(), groups_.begin(), groups_.end());
      member.fail_at_key(
          fmt::format("the rule {} has no input {}.", backticked(rule_.name), backticked(name)),
          spelling_hint(name, names));
    }
  }
}

std::string_view assigned_name(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals != std::string_view::npos) return trimmed(assignment.substr(0, equals));
  throw InputError(std::vector{Diagnostic{
      .message = "expected NAME=VALUE, such as aim=20, but found " + backticked(assignment) + ".",
      .setting = "set"}});
}

Layer parse_layer(const Rule& rule, std::span<const std::string> assignments) {
  Layer layer;
  for (const std::string_view assignment : assignments) {
    const std::optional<std::size_t> input = find_input(rule, assigned_name(assignment));
    if (!input) continue;
    std::erase_if(layer.axes, [&](const Axis& axis) { return axis.input() == *input; });
    std::erase_if(layer.assignments,
                  [&](const Assignment& earlier) { return earlier.input == *input; });
    const std::string_view text = trimmed(assignment.substr(assignment.find('=') + 1));
    reading_setting("set", rule.inputs[*input].name, [&] {
      if (std::optional<Axis> axis = parse_axis(rule, *input, text)) {
        layer.axes.push_back(std::move(*axis));
      } else {
        layer.assignments.push_back({*input, parse_input(rule, rule.inputs[*input], text)});
      }
    });
  }
  return layer;
}

}  // namespace truehit

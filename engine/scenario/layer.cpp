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

template <class Element>
bool has_input(const std::vector<Element>& elements, std::size_t input) {
  return std::ranges::find(elements, input, &Element::input) != elements.end();
}

}  // namespace

std::vector<Axis> overlaid(std::vector<Axis> axes, const Layer& layer) {
  std::erase_if(axes, [&](const Axis& axis) {
    return has_input(layer.axes, axis.input()) || has_input(layer.assignments, axis.input());
  });
  axes.insert(axes.end(), layer.axes.begin(), layer.axes.end());
  return axes;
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
  for (const Mention& mention : mentions(object, "sweep")) {
    if (layer.axes.size() == kMaxAxes) {
      mention.json.fail_at_key(fmt::format("the limit for a sweep is {} inputs.", kMaxAxes));
    }
    layer.axes.push_back(read_axis(rule_, mention.input, mention.json));
  }
  return layer;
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
    // A name can be both an input and a group. Then an object is the group, unless it is a range.
    const bool nested = !is_input || (member.is(JsonKind::kObject) && !member.find("from"));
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

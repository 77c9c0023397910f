// The three layers that give inputs their values, each over the one before: the top of a file, a
// case, and the setting `set`.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/scenario/scenario.h"
#include "engine/text/json.h"

namespace truehit {

// An input that has an assignment and an axis is swept.
struct Layer {
  std::vector<Assignment> assignments;
  std::vector<Axis> axes;
};

// The axes that remain when `layer` is put over those of the layers under it. An axis that leads
// is not replaced by bare values, but narrowed to them.
std::vector<Axis> overlaid(const Rule& rule, std::vector<Axis> axes, const Layer& layer);

// Reads the `inputs` and the `sweep` of objects, for one rule.
class LayerReader {
 public:
  explicit LayerReader(const Rule& rule);

  Layer read(JsonValue object) const;

 private:
  // An input that an object names, with the JSON that it gives it.
  struct Mention {
    std::size_t input;
    JsonValue json;
  };

  Axis read_leading_axis(const Mention& leader) const;
  std::vector<Mention> mentions(JsonValue object, std::string_view key) const;
  void collect(JsonValue group, const std::string& prefix, std::vector<Mention>& found) const;

  const Rule& rule_;
  std::map<std::string_view, std::size_t> inputs_;
  std::set<std::string_view> groups_;  // `a` and `a.b`, for an input `a.b.c`
};

// The NAME of a NAME=VALUE in the setting `set`.
std::string_view assigned_name(std::string_view assignment);

// The assignments that name an input of `rule`. The last for each input counts.
Layer parse_layer(const Rule& rule, std::span<const std::string> assignments);

}  // namespace truehit

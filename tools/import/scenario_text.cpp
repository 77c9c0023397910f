// Lays out an imported scenario: a few values share a line, and more get a line each.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "engine/scenario/scenario.h"
#include "engine/text/error.h"
#include "engine/text/json_writer.h"
#include "tools/import/imported_scenario.h"

namespace truehit {
namespace {

constexpr std::size_t kMostValuesOnLine = 6;

bool fits_on_line(const Members& members) {
  return members.size() <= kMostValuesOnLine && std::ranges::none_of(members, [](const Member& m) {
           return std::holds_alternative<std::vector<Members>>(m.value);
         });
}

class ScenarioWriter {
 public:
  explicit ScenarioWriter(std::ostream& out) : json_(out, JsonWriter::Style::kReadable) {}

  void write(const ImportedScenario& imported) {
    json_.open_object().new_line().field("name", imported.name);
    write_lines("description", imported.description);
    write_lines("note", imported.notes);
    write_lines("rule", imported.rule);
    json_.new_line().field("trials", imported.trials);
    if (!imported.inputs.empty()) write_field("inputs", imported.inputs);
    if (!imported.sweep.empty()) {
      json_.new_line().key("sweep").open_object();
      for (const auto& [name, values] : imported.sweep) {
        json_.new_line().key(name);
        write_list(values, values.size() > 2 * kMostValuesOnLine);
      }
      json_.new_line().close_object();
    }
    if (!imported.claims.empty()) write_field("claims", imported.claims);
    if (!imported.cases.empty()) {
      json_.new_line().key("cases");
      write_list(imported.cases, true);
    }
    json_.new_line().close_object().finish();
  }

 private:
  template <class Scalar>
  void write(const Scalar& scalar) {
    json_.value(scalar);
  }
  void write(const JsonText& text) { json_.raw(text.json); }
  void write(const std::vector<Members>& objects) { write_list(objects, objects.size() > 1); }
  void write(const Member::Value& value) {
    std::visit([this](const auto& held) { this->write(held); }, value);
  }

  void write(const Members& members) {
    const bool on_lines = !fits_on_line(members);
    json_.open_object();
    for (const Member& member : members) {
      line_if(on_lines).key(member.key);
      write(member.value);
    }
    line_if(on_lines).close_object();
  }

  void write(const ImportedCase& entry) {
    const bool on_lines =
        !entry.notes.empty() || !entry.together.empty() || !fits_on_line(entry.inputs);
    json_.open_object();
    line_if(on_lines).field("name", entry.name);
    line_if(on_lines).key("inputs");
    write(entry.inputs);
    if (!entry.together.empty()) write_together(entry.together);
    if (entry.trials) line_if(on_lines).field("trials", *entry.trials);
    if (entry.budget_share) line_if(on_lines).field("budget_share", *entry.budget_share);
    write_lines("note", entry.notes);
    line_if(on_lines).close_object();
  }

  void write_together(const std::vector<SweptInput>& inputs) {
    json_.new_line().key("sweep").open_object().key(inputs.front().name).open_object();
    json_.key("values");
    write_list(inputs.front().values, false);
    json_.key("with").open_object();
    for (std::size_t i = 1; i < inputs.size(); ++i) {
      json_.key(inputs[i].name);
      write_list(inputs[i].values, false);
    }
    json_.close_object().close_object().close_object();
  }

  template <class Element>
  void write_list(const std::vector<Element>& elements, bool on_lines) {
    json_.open_array();
    for (const Element& element : elements) {
      line_if(on_lines);
      write(element);
    }
    line_if(on_lines).close_array();
  }

  template <class Value>
  void write_field(std::string_view key, const Value& value) {
    json_.new_line().key(key);
    write(value);
  }

  // One line is a string, several are a list, and none is no field.
  void write_lines(std::string_view key, const std::vector<std::string>& lines) {
    if (lines.size() == 1) write_field(key, lines.front());
    if (lines.size() <= 1) return;
    json_.new_line().key(key);
    write_list(lines, true);
  }

  JsonWriter& line_if(bool wanted) { return wanted ? json_.new_line() : json_; }

  JsonWriter json_;
};

}  // namespace

std::string scenario_text(const ImportedScenario& imported) {
  std::ostringstream out;
  ScenarioWriter(out).write(imported);
  std::string text = out.str();
  if (text.size() > kMaxScenarioBytes) {
    throw InputError(
        fmt::format("the scenario would pass the limit of {} MB.", kMaxScenarioBytes >> 20),
        "Import fewer cases.");
  }
  return text;
}

}  // namespace truehit

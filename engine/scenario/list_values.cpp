#include "engine/scenario/list_values.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/rule/limits.h"
#include "engine/scenario/keys.h"
#include "engine/scenario/values.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

// Below, a `Declaration` is an Input or a Field, and `depth` counts the lists that are still around
// its scalars or records.

class ListReader {
 public:
  ListReader(const Rule& rule, JsonValue whole) : rule_(rule), whole_(whole) {}

  std::vector<double> read(const Input& input) && {
    for (const JsonValue element : whole_.elements()) value(input, input.depth - 1, element);
    return std::move(cells_);
  }

 private:
  template <class Declaration>
  void value(const Declaration& declared, std::uint32_t depth, JsonValue json) {
    if (depth > 0) {
      const std::vector<JsonValue> elements = json.elements();
      add(static_cast<double>(elements.size()));
      for (const JsonValue element : elements) value(declared, depth - 1, element);
    } else if (declared.fields.empty()) {
      add(read_scalar(rule_, declared.name, declared.type, json));
    } else {
      record(declared.name, declared.fields, json);
    }
  }

  void record(std::string_view list, const std::vector<Field>& fields, JsonValue json) {
    for (const JsonValue member : json.members()) {
      const std::string_view key = member.key();
      if (std::ranges::find(fields, key, &Field::name) != fields.end() || is_remark(key)) continue;
      member.fail_at_key(fmt::format("{} has no field {}.", backticked(list), backticked(key)),
                         spelling_hint(key, names_in(fields)));
    }
    for (const Field& field : fields) {
      if ((field.default_value || field.default_formula) && !json.find(field.name)) {
        add(field.default_value.value_or(kLeftOut));
      } else {
        value(field, field.depth, json.at(field.name));
      }
    }
  }

  void add(double cell) {
    if (cells_.size() == kMaxOperations) {
      whole_.fail(
          fmt::format("too long: the limit for a list is {} values.", count_text(kMaxOperations)));
    }
    cells_.push_back(cell);
  }

  const Rule& rule_;
  JsonValue whole_;
  std::vector<double> cells_;
};

bool append_written_elements(const Expr& list, std::vector<double>& cells) {
  if (list.kind != ExprKind::kList) return false;
  for (const Expr& element : list.operands) {
    const bool is_constant = element.kind == ExprKind::kConstant;
    cells.push_back(is_constant ? element.number : static_cast<double>(element.operands.size()));
    if (!is_constant && !append_written_elements(element, cells)) return false;
  }
  return true;
}

class ListPrinter {
 public:
  ListPrinter(const Rule& rule, const std::vector<double>& cells) : rule_(rule), cells_(cells) {}

  std::string print(const Input& input) && {
    text_ = "[";
    while (next_ < cells_.size()) value(input, input.depth - 1);
    close(']');
    return std::move(text_);
  }

 private:
  // Writes a value and a comma.
  template <class Declaration>
  void value(const Declaration& declared, std::uint32_t depth) {
    if (depth > 0) {
      text_ += '[';
      const auto length = static_cast<std::size_t>(cells_[next_++]);
      for (std::size_t i = 0; i < length; ++i) value(declared, depth - 1);
      close(']');
    } else if (declared.fields.empty()) {
      const std::string shown = scalar_text(rule_, declared.type, cells_[next_++]);
      text_ += declared.type.kind == ScalarType::Kind::kChoice ? json_string(shown) : shown;
    } else {
      record(declared.fields);
    }
    text_ += ',';
  }

  void record(const std::vector<Field>& fields) {
    text_ += '{';
    for (const Field& field : fields) {
      if (cells_[next_] == kLeftOut) {
        ++next_;
        continue;
      }
      text_ += fmt::format("\"{}\":", field.name);
      value(field, field.depth);
    }
    close('}');
  }

  void close(char bracket) {
    if (text_.back() == ',') text_.pop_back();
    text_ += bracket;
  }

  const Rule& rule_;
  const std::vector<double>& cells_;
  std::size_t next_ = 0;
  std::string text_;
};

// A value that the input could have, to show how one is written.
std::string example_list(const Rule& rule, const Input& input) {
  std::string inside = input.type.kind == ScalarType::Kind::kBool ? "true,false" : "1,2,3";
  if (!input.type.choices.empty()) inside = json_string(rule.symbols[input.type.choices.front()]);
  if (!input.fields.empty()) inside = fmt::format("{{\"{}\":...}}", input.fields.front().name);
  return std::string(input.depth, '[') + inside + std::string(input.depth, ']');
}

}  // namespace

std::vector<double> read_list(const Rule& rule, const Input& input, JsonValue json) {
  return ListReader(rule, json).read(input);
}

std::vector<double> parse_list(const Rule& rule, const Input& input, std::string_view text) {
  std::optional<JsonDocument> document;
  try {
    document.emplace(input.name, std::string(text));
    document->root().elements();  // for its error
  } catch (const InputError& error) {
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    diagnostics.back().hint =
        fmt::format("A list is written as JSON, such as {}. In a shell, put it in single quotes.",
                    example_list(rule, input));
    throw InputError(std::move(diagnostics));
  }
  return read_list(rule, input, document->root());
}

std::optional<std::vector<double>> written_list(const Expr& expr) {
  std::vector<double> cells;
  if (!append_written_elements(expr, cells)) return std::nullopt;
  return cells;
}

std::string list_text(const Rule& rule, const Input& input, const std::vector<double>& cells) {
  return ListPrinter(rule, cells).print(input);
}

}  // namespace truehit

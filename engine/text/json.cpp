#include "engine/text/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {

JsonKind JsonValue::kind() const {
  return document_->nodes_[node_].kind;
}

std::string_view JsonValue::text() const {
  const std::uint32_t begin = node_ == 0 ? 0 : document_->nodes_[node_ - 1].text_end;
  return std::string_view(document_->scalars_)
      .substr(begin, document_->nodes_[node_].text_end - begin);
}

std::string_view JsonValue::key() const {
  return JsonValue(*document_, node_ - 1).text();
}

std::string_view JsonValue::string() const {
  if (!is(JsonKind::kString)) fail_expecting("a string in double quotes");
  return text();
}

double JsonValue::number() const {
  const std::optional<double> value = parse_number_or_fraction(text());
  if (!value) fail_expecting("a number");
  return *value;
}

std::vector<JsonValue> JsonValue::elements() const {
  if (!is(JsonKind::kList)) fail_expecting("a list in [ ]");
  return children();
}

std::vector<JsonValue> JsonValue::members() const {
  if (!is(JsonKind::kObject)) fail_expecting("an object in { }");
  return children();
}

std::optional<JsonValue> JsonValue::find(std::string_view name) const {
  for (const JsonValue member : members()) {
    if (member.key() == name) return member;
  }
  return std::nullopt;
}

JsonValue JsonValue::at(std::string_view name) const {
  const std::optional<JsonValue> member = find(name);
  if (!member) fail(fmt::format("the key {} is missing.", backticked(name)));
  return *member;
}

std::vector<JsonValue> JsonValue::children() const {
  const auto& nodes = document_->nodes_;
  const std::uint32_t key_nodes = is(JsonKind::kObject) ? 1 : 0;
  std::vector<JsonValue> found;
  for (std::uint32_t at = node_ + 1; at < nodes[node_].next; at = nodes[at + key_nodes].next) {
    found.push_back({*document_, at + key_nodes});
  }
  return found;
}

std::string JsonValue::path_prefix() const {
  std::string path;
  for (JsonValue outer = document_->root(); outer.node_ != node_;) {
    const std::vector<JsonValue> inner = outer.children();
    const auto holder = std::ranges::upper_bound(inner, node_, {}, &JsonValue::node_) - 1;
    if (outer.is(JsonKind::kList)) {
      const JsonGap& gap = document_->gap_;
      const bool has_gap = document_->nodes_[outer.node_].offset + 1 == gap.offset;
      path += fmt::format("[{}]", holder - inner.begin() + (has_gap ? gap.elements : 0));
    } else {
      path += (path.empty() ? "" : ".") + shortened(printable(holder->key()), 60);
    }
    outer = *holder;
  }
  return path.empty() ? path : path + ": ";
}

Place JsonValue::place() const {
  return document_->place_of_token(document_->nodes_[node_].offset);
}

void JsonValue::fail(const Message& message, const Message& hint) const {
  throw InputError(place(), path_prefix() + message, hint);
}

void JsonValue::fail_at_key(const Message& message, const Message& hint) const {
  throw InputError(JsonValue(*document_, node_ - 1).place(), path_prefix() + message, hint);
}

void JsonValue::fail_expecting(std::string_view expected) const {
  std::string found = is(JsonKind::kList) ? "a list" : "an object";
  if (is_scalar()) found = (is(JsonKind::kString) ? "the string " : "") + backticked(text());
  fail(fmt::format("expected {}, but found {}.", expected, found));
}

void JsonValue::fail_with(std::vector<Diagnostic> diagnostics) const {
  const Place here = place();
  const std::string prefix = path_prefix();
  for (Diagnostic& each : diagnostics) {
    if (!each.place.file.empty()) {
      each.context.insert(each.context.begin(),
                          Diagnostic{here, "in " + std::string(trimmed(prefix))}.text());
    } else if (each.setting.empty()) {
      each.place = here;
      each.message = prefix + each.message;
    }
  }
  throw InputError(std::move(diagnostics));
}

}  // namespace truehit

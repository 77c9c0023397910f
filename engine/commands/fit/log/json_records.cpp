#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "engine/commands/fit/log/records.h"
#include "engine/text/json.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit::logs {
namespace {

constexpr std::size_t kMostKeys = 10'000;

// A list input's cell holds JSON, as it does in a CSV file.
std::string as_json(JsonValue value) {
  if (value.is(JsonKind::kString)) return json_string(value.text());
  if (value.is_scalar()) return std::string(value.text());
  const bool is_list = value.is(JsonKind::kList);
  std::string text;
  for (const JsonValue child : is_list ? value.elements() : value.members()) {
    if (!text.empty()) text += ',';
    text += (is_list ? "" : json_string(child.key()) + ":") + as_json(child);
  }
  return is_list ? "[" + text + "]" : "{" + text + "}";
}

// What may stand between objects: space, remarks, a Markdown fence, or the marks of a list of them.
std::size_t gap_length(std::string_view text) {
  for (std::size_t at = 0;; at = text.find('\n', at)) {
    at = std::min(text.find_first_not_of(" \t\n,[]", at), text.size());
    const std::string_view rest = text.substr(at);
    if (!rest.starts_with('#') && !rest.starts_with("//") && !rest.starts_with("```")) return at;
  }
}

// To the brace that closes the first one, or else the line's end. The parser finds any fault.
std::size_t object_length(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n' && (in_string || depth == 0)) return at;
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string && c == '{') ++depth;
    if (!in_string && c == '}' && --depth <= 0) return at + 1;
  }
  return text.size();
}

class JsonRecords : public Records {
 public:
  // A key may first appear on the last line, so a first pass gathers them.
  JsonRecords(std::string_view name, std::string_view text) : name_(name), rest_(text) {
    header.line = 1;
    for (Record record; read(record);) {
    }
    rest_ = text;
    line_ = 1;
  }

  bool next(Record& record) override { return read(record); }

 private:
  bool read(Record& record) {
    take(gap_length(rest_));
    if (rest_.empty()) return false;
    record.line = line_;
    record.cells.assign(header.cells.size(), {});
    try {
      add_members(JsonDocument("", std::string(take(object_length(rest_)))).root(), "", record);
    } catch (const InputError& error) {
      // The message starts with ":line:", which counts from the object's own first line.
      const std::string_view message = error.what();
      const std::size_t end = message.find(':', 1);
      const std::size_t line =
          record.line + parse_count(message.substr(1, end - 1)).value_or(1) - 1;
      throw InputError(
          fmt::format("{}:{}{}", name_, line, message.substr(std::min(end, message.size()))));
    }
    return true;
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    line_ += static_cast<std::size_t>(std::ranges::count(taken, '\n'));
    return taken;
  }

  void add_members(JsonValue object, const std::string& prefix, Record& record) {
    for (const JsonValue member : object.members()) {
      const std::string key = prefix + std::string(member.key());
      if (member.is(JsonKind::kObject)) {
        add_members(member, key + ".", record);
        continue;
      }
      const auto [place, is_new] = columns_.try_emplace(key, header.cells.size());
      if (is_new) {
        if (columns_.size() > kMostKeys) member.fail_at_key("too many keys: the limit is 10,000.");
        header.cells.push_back(key);
        record.cells.emplace_back();
      }
      if (member.is(JsonKind::kNull)) continue;
      std::string& cell = record.cells[place->second];
      if (!cell.empty()) member.fail_at_key(backticked(key) + " is given twice.");
      cell = member.is_scalar() ? std::string(trimmed(member.text())) : as_json(member);
    }
  }

  std::string name_;
  std::string_view rest_;
  std::size_t line_ = 1;
  std::unordered_map<std::string, std::size_t> columns_;
};

}  // namespace

bool starts_with_object(std::string_view text) {
  return text.substr(gap_length(text)).starts_with('{');
}

std::unique_ptr<Records> json_records(std::string_view name, std::string_view text) {
  return std::make_unique<JsonRecords>(name, text);
}

}  // namespace truehit::logs

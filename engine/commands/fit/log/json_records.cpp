#include <unordered_map>

#include "engine/commands/fit/log/records.h"
#include "engine/text/json.h"
#include "engine/text/json_writer.h"
#include "engine/text/strings.h"

namespace truehit::logs {
namespace {

constexpr std::size_t kMostKeys = 10'000;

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

// Parses one object at a time, so that a long log needs no tree of its own size.
struct ObjectReader {
  std::string_view rest;
  LineAndColumn at;  // of `rest`
  std::vector<std::string> keys;
  std::unordered_map<std::string, std::size_t> columns;  // by key

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest.substr(0, length);
    rest.remove_prefix(taken.size());
    const LineAndColumn end = line_and_column(taken, taken.size());
    at = {at.line + end.line - 1, end.line == 1 ? at.column + end.column - 1 : end.column};
    return taken;
  }

  // Skips space, comments, Markdown fences, and the brackets and commas of a list of objects.
  void skip_gap(LogFacts& facts) {
    while (!rest.empty()) {
      const bool starts_line = at.column == 1;
      if (starts_line && rest.find_first_not_of(" \t") == rest.find('\n')) ++facts.empty_rows;
      take(rest.find_first_not_of(" \t,[]"));
      if (rest.starts_with('#') || rest.starts_with("//") || rest.starts_with("```")) {
        if (starts_line) ++facts.comments;
        take(rest.find('\n'));
      }
      if (!rest.starts_with('\n')) return;
      take(1);
    }
  }

  bool read(Record& record, LogFacts& facts) {
    skip_gap(facts);
    if (rest.empty()) return false;
    record.line = at.line;
    record.cells.assign(keys.size(), {});
    const LineAndColumn start = at;
    const JsonDocument object(facts.name, std::string(take(object_length(rest))), SIZE_MAX, start);
    add_members(object.root(), "", record);
    return true;
  }

  void add_members(JsonValue object, const std::string& prefix, Record& record) {
    for (const JsonValue member : object.members()) {
      const std::string key = prefix + std::string(member.key());
      if (member.is(JsonKind::kObject)) {
        add_members(member, key + ".", record);
        continue;
      }
      const auto [column, is_new] = columns.try_emplace(key, keys.size());
      if (is_new) {
        if (columns.size() > kMostKeys) member.fail_at_key("too many keys: the limit is 10,000.");
        keys.push_back(key);
        record.cells.emplace_back();
      }
      if (member.is(JsonKind::kNull)) continue;
      std::string& cell = record.cells[column->second];
      if (!cell.empty()) member.fail_at_key(backticked(key) + " is given twice.");
      // A list input's cell holds JSON, as it does in a CSV file.
      cell = member.is_scalar() ? std::string(trimmed(member.text())) : json_text(member);
    }
  }
};

}  // namespace

std::optional<Records> json_records(std::string_view text, const Control& control,
                                    LogFacts& facts) {
  // A key may first appear on the last line, so a first pass gathers the keys.
  ObjectReader reader{text};
  LogFacts first_pass{facts.name};
  reader.skip_gap(first_pass);
  if (!reader.rest.starts_with('{')) return std::nullopt;
  for (Record record; reader.read(record, first_pass);) control.throw_if_stopped();
  reader.rest = text;
  reader.at = {};
  return Records{{1, reader.keys},
                 [reader, &facts](Record& record) mutable { return reader.read(record, facts); }};
}

}  // namespace truehit::logs

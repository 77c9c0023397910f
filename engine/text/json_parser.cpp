// Text to a JsonDocument. nlohmann/json does the parsing, on a copy without what it would refuse.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/text/json.h"
#include "engine/text/json_tokens.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

using json_tokens::ignored_length;
using json_tokens::kPunctuation;
using json_tokens::kSpace;
using json_tokens::token_end;

constexpr json_tokens::ByteSet kBetweenNodes(" \t\n\r,:]}");

// The text with spaces in place of comments and trailing commas, so that no offset changes.
std::string strict_json(std::string text) {
  std::optional<std::size_t> comma;  // the last token, if that is a comma after a value
  bool after_value = false;
  for (std::size_t at = 0; (at = kSpace.skip(text, at)) < text.size();) {
    if (const std::size_t length = ignored_length(std::string_view(text).substr(at))) {
      text.replace(at, length, length, ' ');
      continue;
    }
    // The parser will stop at this unclosed comment. Going on would take quadratic time.
    if (text.compare(at, 2, "/*") == 0) break;
    const char c = text[at];
    if (comma && (c == ']' || c == '}')) text[*comma] = ' ';
    comma = c == ',' && after_value ? std::optional(at) : std::nullopt;
    after_value = c != '[' && c != '{' && c != ',' && c != ':';
    at = token_end(text, at);
  }
  return text;
}

// What is wrong with a token that starts with a quote and is not a JSON string.
std::string_view string_fault(std::string_view token) {
  if (token.size() < 2 || !token.ends_with('"')) return "this string has no closing quote.";
  const bool has_control = std::ranges::any_of(token, [](unsigned char c) { return c < ' '; });
  if (has_control || token.find('\\') == std::string_view::npos) {
    return "this string has a tab or another character that JSON forbids.";
  }
  return "a backslash in a string is written \\\\.";
}

}  // namespace

// Receives the parser's events. Events carry no positions, so the builder steps through the tokens
// alongside the parser.
class JsonDocument::Builder {
 public:
  Builder(JsonDocument& document, std::size_t max_entries)
      : document_(document), strict_(strict_json(document.text_)), max_entries_(max_entries) {}

  void build() { nlohmann::json::sax_parse(strict_, this); }

  bool null() { return add(JsonKind::kNull); }
  bool boolean(bool) { return add(JsonKind::kBool); }
  bool number_integer(std::int64_t) { return add(JsonKind::kNumber); }
  bool number_unsigned(std::uint64_t) { return add(JsonKind::kNumber); }
  bool number_float(double, const std::string&) { return add(JsonKind::kNumber); }
  bool string(const std::string& contents) { return add(JsonKind::kString, contents); }
  bool key(const std::string& contents) {
    last_key_ = node_count();
    return append(JsonKind::kString, contents);
  }
  bool binary(const nlohmann::json::binary_t&) { return false; }  // not in JSON text
  bool start_array(std::size_t) { return open(JsonKind::kList); }
  bool start_object(std::size_t) { return open(JsonKind::kObject); }
  bool end_array() { return close(); }
  bool end_object() { return close(); }

  bool parse_error(std::size_t bytes_read, const std::string&,
                   const nlohmann::json::exception& error) const {
    // The bad token holds the last byte read. Only punctuation can lie between it and the last
    // value accepted, of which it may be the tail, as in 85%.
    std::size_t at = kSpace.skip(strict_, last_token_);
    while (token_end(strict_, at) < bytes_read && at < strict_.size() &&
           (at < cursor_ || kPunctuation.has(strict_[at]))) {
      at = kSpace.skip(strict_, token_end(strict_, at));
    }
    const std::string token = strict_.substr(at, token_end(strict_, at) - at);
    if (token.empty()) fail(at, "the text ends too soon.", "Is a closing } or ] missing?");
    if (strict_.compare(at, 2, "/*") == 0) fail(at, "this comment has no closing */.");
    if (error.id == kNumberOverflow) fail(at, "this number is too large.");
    if (token[0] == '"' && !nlohmann::json::accept(token)) fail(at, string_fault(token));
    const std::string_view expected = expected_at(at);
    fail(at, fmt::format("expected {}, but found {}.", expected, backticked(token)),
         expected == kValue ? "Text goes in straight double quotes." : "");
  }

 private:
  static constexpr int kNumberOverflow = 406;  // json.exception.out_of_range.406
  static constexpr std::string_view kValue = "a JSON value";

  struct Open {
    std::uint32_t node;
    std::size_t entries = 0;
  };

  [[noreturn]] void fail(std::size_t offset, std::string_view message,
                         const Message& hint = {}) const {
    throw InputError(document_.place_of_token(offset), message, hint);
  }

  // What the grammar allows at an offset, from the token before it and the innermost bracket.
  std::string_view expected_at(std::size_t at) const {
    if (at < cursor_ || document_.nodes_.empty()) return kValue;
    if (open_.empty()) return "the end of the text";
    const char before = strict_[strict_.find_last_not_of(" \t\n\r", at - 1)];
    if (document_.nodes_[open_.back().node].kind == JsonKind::kList) {
      return before == '[' || before == ',' ? kValue : "a comma or ]";
    }
    if (before == '{' || before == ',') return "a key in straight double quotes";
    if (before == ':') return kValue;
    return last_key_ + 1 == node_count() ? "a colon after the key" : "a comma or }";
  }

  bool add(JsonKind kind, std::optional<std::string_view> text = std::nullopt) {
    if (!open_.empty() && ++open_.back().entries > max_entries_) {
      fail(document_.nodes_[open_.back().node].offset,
           fmt::format("too long: the limit for a list or an object is {} entries.",
                       count_text(max_entries_)));
    }
    return append(kind, text);
  }

  bool append(JsonKind kind, std::optional<std::string_view> text) {
    last_token_ = kBetweenNodes.skip(strict_, cursor_);
    cursor_ = token_end(strict_, last_token_);
    document_.scalars_ +=
        text.value_or(std::string_view(strict_).substr(last_token_, cursor_ - last_token_));
    document_.nodes_.push_back({static_cast<std::uint32_t>(last_token_),
                                static_cast<std::uint32_t>(document_.scalars_.size()),
                                node_count() + 1, kind});
    return true;
  }

  bool open(JsonKind kind) {
    add(kind, "");
    open_.push_back({node_count() - 1});
    if (open_.size() > kMaxJsonNesting) {
      fail(last_token_,
           fmt::format("nested too deeply: the limit on nesting is {}.", kMaxJsonNesting));
    }
    return true;
  }

  bool close() {
    document_.nodes_[open_.back().node].next = node_count();
    open_.pop_back();
    return true;
  }

  std::uint32_t node_count() const { return static_cast<std::uint32_t>(document_.nodes_.size()); }

  JsonDocument& document_;
  std::string strict_;
  std::size_t max_entries_;
  std::size_t last_token_ = 0;  // where the last node starts
  std::size_t cursor_ = 0;      // and where it ends
  std::uint32_t last_key_ = 0;  // the node of the last key
  std::vector<Open> open_;
};

JsonDocument::JsonDocument(std::string name, std::string text, std::size_t max_entries,
                           LineAndColumn start, JsonGap gap)
    : name_(std::move(name)), start_(start), gap_(gap), text_(std::move(text)) {
  if (text_.size() >= std::numeric_limits<std::uint32_t>::max()) {
    throw InputError(Place{name_}, "too large: the limit for JSON is 4 GB.");
  }
  // nlohmann/json would take a zero byte for the end, and pass over what follows.
  if (const std::size_t zero = text_.find('\0'); zero != std::string::npos) {
    throw InputError(place_of_token(zero), "expected JSON text, but found binary data.");
  }
  if (trimmed(text_).empty()) {
    throw InputError(place_of_token(0), "expected JSON, but it is empty.");
  }
  Builder(*this, max_entries).build();

  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].kind != JsonKind::kObject) continue;
    std::vector<JsonValue> members = JsonValue(*this, node).members();
    std::ranges::sort(members, {}, [](JsonValue m) { return std::pair(m.key(), m.node_); });
    const auto first = std::ranges::adjacent_find(members, {}, &JsonValue::key);
    if (first != members.end()) {
      first[1].fail_at_key(fmt::format("the key {} is repeated.", backticked(first->key())),
                           "Keep one.");
    }
  }
}

Place JsonDocument::place_of_token(std::size_t offset) const {
  const bool is_past_gap = offset >= gap_.offset;
  const std::size_t from = is_past_gap ? gap_.offset : 0;
  const auto [line, column] =
      counted_from(is_past_gap ? gap_.end : start_,
                   line_and_column(std::string_view(text_).substr(from), offset - from));
  const std::string_view token =
      std::string_view(text_).substr(offset, token_end(text_, offset) - offset);
  return {name_, line, column, character_count(token.substr(0, token.find('\n')))};
}

}  // namespace truehit

// Reads JSON as people write it, and remembers where each value stood so that errors can say.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/text/error.h"
#include "engine/text/strings.h"

namespace truehit {

inline constexpr std::size_t kMaxJsonNesting = 200;

enum class JsonKind : std::uint8_t { kNull, kBool, kNumber, kString, kList, kObject };

class JsonDocument;

// A view of one value in a document, which must outlive the view. Asking for a kind that the value
// does not have throws an InputError that names the place.
class JsonValue {
 public:
  JsonKind kind() const;
  bool is(JsonKind wanted) const { return kind() == wanted; }
  bool is_scalar() const { return kind() < JsonKind::kList; }

  // A string's contents, or any other scalar as it was written, so "0.10" keeps its digits.
  std::string_view text() const;
  std::string_view key() const;  // of an object's member

  std::string_view string() const;
  double number() const;  // "20", "85%" and "1/3" are numbers too
  std::vector<JsonValue> elements() const;
  std::vector<JsonValue> members() const;  // in the order written
  std::optional<JsonValue> find(std::string_view name) const;
  JsonValue at(std::string_view name) const;

  Place place() const;  // of a scalar, or of the opening bracket

  // These throw an InputError such as "name:line:column: cases[0].inputs: message".
  [[noreturn]] void fail(const Message& message, const Message& hint = {}) const;
  [[noreturn]] void fail_at_key(const Message& message, const Message& hint = {}) const;
  [[noreturn]] void fail_expecting(std::string_view expected) const;

  // Returns read(), and gives an InputError from it this value's place. An error with a place of
  // its own, as in a rule that this value names, gets this value's place as its context.
  template <class Read>
  auto locating(Read read) const {
    try {
      return read();
    } catch (const InputError& error) {
      fail_with(error.diagnostics());
    }
  }

 private:
  friend class JsonDocument;
  JsonValue(const JsonDocument& document, std::uint32_t node) : document_(&document), node_(node) {}

  std::vector<JsonValue> children() const;
  std::string path_prefix() const;  // "cases[0].inputs: ", or nothing for the root
  [[noreturn]] void fail_with(std::vector<Diagnostic> diagnostics) const;

  const JsonDocument* document_;
  std::uint32_t node_;
};

// The first elements of a list, which were taken out of a document's text. Places and paths count
// them all the same.
struct JsonGap {
  std::size_t offset = SIZE_MAX;  // in the text, just past the list's opening bracket
  LineAndColumn end;              // where the text goes on in its file
  std::size_t elements = 0;
};

// Allows comments (//, /* */ and #) and trailing commas. Refuses a repeated key.
class JsonDocument {
 public:
  // `text` is UTF-8, as a Loader gives it. `name` is what errors call it. A list or an object
  // with more than `max_entries` is refused as soon as it passes that. `start` is where the text
  // begins in its file.
  JsonDocument(std::string name, std::string text, std::size_t max_entries = SIZE_MAX,
               LineAndColumn start = {}, JsonGap gap = {});
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;

  JsonValue root() const { return {*this, 0}; }

 private:
  friend class JsonValue;
  class Builder;

  // A value or a key. Nodes lie in one flat sequence, in the order written, so that a large
  // document stays small and nothing recurses.
  struct Node {
    std::uint32_t offset = 0;    // in text_
    std::uint32_t text_end = 0;  // in scalars_, where its text follows that of the node before
    std::uint32_t next = 0;      // the first node that is not inside this one
    JsonKind kind = JsonKind::kNull;
  };

  Place place_of_token(std::size_t offset) const;

  std::string name_;
  LineAndColumn start_;
  JsonGap gap_;
  std::string text_;
  std::string scalars_;
  std::deque<Node> nodes_;
};

// Text as a JSON string, quotes included. A byte that is not UTF-8 becomes U+FFFD.
std::string json_string(std::string_view text);

}  // namespace truehit

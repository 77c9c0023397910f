// Reads a JSON object whose one long list is too large to hold.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "engine/text/files.h"
#include "engine/text/json.h"

namespace truehit {

// Parses the text as a series of documents. Each has what comes before the list `key` of the root,
// and the next of that list's objects. The last has what follows the list too, and is the only one
// if the text is short or has no such list. `limit` is on each document. A fault in the text gets
// the place and the message that it would in one whole document, and is passed to `reword` before
// it is thrown.
struct JsonStream {
  std::string name;
  std::string_view key;
  SizeLimit limit;
  std::function<void(Diagnostic& fault)> reword;

  void read(const Pieces& text,
            const std::function<void(JsonValue root, bool is_last)>& take) const;
};

}  // namespace truehit

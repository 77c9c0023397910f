// How the engine gets the text of users' files.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "engine/text/decode.h"
#include "engine/text/files.h"
#include "engine/text/message.h"

namespace truehit {

struct BuiltInRule {
  std::string_view name;
  std::string_view text;
};

struct Loader {
  const Files* files = &disk();
  std::string encoding;  // of files that are not Unicode; detected if it is empty
  std::function<void(const Message&)> warn;
  std::span<const BuiltInRule> built_in_rules;  // in place of this release's, if there are any

  // The file as UTF-8 with \n line ends and no byte order mark, however it was saved.
  std::string read_text(const std::filesystem::path& path, SizeLimit limit) const {
    return decode(file_name(path), files->read(path, limit));
  }

  // As read_text(), for bytes that are at hand. `name` is what messages call them.
  std::string decode(const std::string& name, std::string bytes) const {
    return decode_text(std::move(bytes), name, encoding, warn);
  }
};

}  // namespace truehit

// Files for a command under test, without the disk.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "engine/text/files.h"

namespace truehit::test {

class MemoryFiles final : public Files {
 public:
  explicit MemoryFiles(std::map<std::string, std::string> contents)
      : contents_(std::move(contents)) {}

  Kind kind(const std::filesystem::path& path) const override {
    return contents_.contains(path.string()) ? Kind::kFile : Kind::kMissing;
  }
  std::string read(const std::filesystem::path& path, SizeLimit /*limit*/) const override {
    return contents_.at(path.string());
  }

 private:
  std::map<std::string, std::string> contents_;
};

}  // namespace truehit::test

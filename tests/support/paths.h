// Where tests find their files and put their own.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace truehit::test {

std::filesystem::path source_dir();
std::filesystem::path truehit_binary();

// Other people's games and logs, kept beside the project. Tests that read it skip without it.
std::filesystem::path shared_dir();

std::string read_file(const std::filesystem::path& path);
void replace_file(const std::filesystem::path& path, std::string_view bytes);  // by an OutputFile

// A new empty folder, removed with all it holds.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::filesystem::path& path() const { return path_; }

  // Makes the file `name`, and the folders that lead to it, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace truehit::test

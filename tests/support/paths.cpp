#include "tests/support/paths.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <string>
#include <system_error>

#include "engine/text/files.h"
#include "engine/text/output_file.h"

namespace truehit::test {

namespace fs = std::filesystem;

fs::path source_dir() {
  return TRUEHIT_SOURCE_DIR;
}

fs::path truehit_binary() {
  return TRUEHIT_BINARY;
}

fs::path shared_dir() {
  return source_dir().parent_path() / "shared";
}

std::string read_file(const fs::path& path) {
  return disk().read(path, {std::size_t{1} << 28, "a test"});
}

void replace_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

TempDir::TempDir() {
  std::string name = (fs::temp_directory_path() / "truehit-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempDir::write(const fs::path& name, std::string_view bytes) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace truehit::test

#include "engine/text/files.h"

#include <sys/stat.h>

#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit {

TEST_CASE("a file is read up to its limit and no further") {
  const test::TempDir folder;
  const auto path = folder.write("a.txt", "one\r\n");
  CHECK(disk().read(path, {5, "a test"}) == "one\r\n");
  CHECK(Loader{}.read_text(path, {5, "a test"}) == "one\n");
  CHECK_THROWS_WITH(disk().read(path, {4, "a test"}), ContainsSubstring("for a test is 4 bytes"));
  CHECK_THROWS_WITH(disk().read("/dev/zero", {1 << 20, "a rule"}),
                    ContainsSubstring("the limit for a rule is 1 MB"));
}

TEST_CASE("a file that cannot be read is named with the cause") {
  const test::TempDir folder;
  CHECK_THROWS_WITH(disk().read(folder.path() / "gone", {9, "a test"}),
                    ContainsSubstring("gone: cannot read it: No such file"));
  CHECK_THROWS_WITH(disk().read(folder.path(), {9, "a test"}), ContainsSubstring("Is a directory"));
}

TEST_CASE("a workbook or a compressed file is named as such") {
  const test::TempDir folder;
  const auto read = [&](const std::string& bytes) {
    return Loader{}.read_text(folder.write("f", bytes), {9, "a test"});
  };
  CHECK_THROWS_WITH(read("PK\x03\x04..."), ContainsSubstring("f: this is a workbook"));
  CHECK_THROWS_WITH(read("\x1F\x8B..."), ContainsSubstring("f: this is compressed"));
}

TEST_CASE("a listing is sorted, and leaves out pipes and links to folders") {
  const test::TempDir folder;
  const auto file = folder.write("b", "");
  folder.write("a/inner", "");
  std::filesystem::create_symlink("b", folder.path() / "c");
  std::filesystem::create_directory_symlink(".", folder.path() / "circle");
  REQUIRE(mkfifo((folder.path() / "pipe").c_str(), 0600) == 0);

  CHECK(disk().list(folder.path()) == std::vector{folder.path() / "a", file, folder.path() / "c"});
  CHECK(disk().beside(folder.path() / "gone") == disk().list(folder.path()));
  CHECK(disk().beside(folder.path() / "gone/too").empty());
  CHECK_THROWS_WITH(disk().list(folder.path() / "gone"),
                    ContainsSubstring("cannot search this folder"));
  CHECK(disk().identity(folder.path() / "circle/c") == disk().identity(file));
  CHECK(disk().identity(folder.path() / "a") != disk().identity(file));
}

}  // namespace truehit

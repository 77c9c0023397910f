// Writes a file so that it is either whole or not there at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace truehit {

// Writes all of `bytes`, through interruptions, short writes and a pipe that does not block.
std::error_code write_all(int descriptor, std::string_view bytes);

// Puts the entry of `file` in its folder on the disk. Until then a power cut can undo the making or
// the renaming of a file, even though its contents were synced.
std::error_code sync_folder_of(const std::filesystem::path& file);

// What is written goes to a temporary file beside `path`, which takes its place on commit(). Until
// then an earlier file is untouched, whether the disk fills or the process is killed. A symbolic
// link is followed and stays a link. What cannot be replaced (/dev/stdout, /dev/null, a pipe) is
// written to directly. A path that cannot be written is an InputError, and any other failure, such
// as a full disk, a SystemError.
class OutputFile {
 public:
  // Fails at once if the path cannot be written, so open it before any long work.
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();  // discards a temporary file that was not committed
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);  // buffered
  void commit();                       // once, after the last write

  // Instead of commit(): gives the temporary file another name in its folder, and keeps an earlier
  // file.
  void commit_beside(const std::filesystem::path& name);

 private:
  void open_temporary();
  void name_temporary();
  void flush();
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
  std::filesystem::path target_;     // the file to replace; empty when writing directly
  std::filesystem::path temporary_;  // empty while the temporary file has no name
  int descriptor_ = -1;
  std::string buffer_;
};

}  // namespace truehit

#include "tools/import/kancolle/log/log_files.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "engine/text/strings.h"

namespace truehit::kancolle {
namespace {

namespace fs = std::filesystem;

std::string unpacked_name(std::string_view name) {
  std::string lower = lowered(name);
  if (lower.ends_with(".gz")) lower.resize(lower.size() - 3);
  return lower;
}

// poi lists its battles in index.csv or index11.csv.gz.
bool is_poi_index(std::string_view name) {
  return name.starts_with("index") && name.ends_with(".csv") &&
         std::ranges::all_of(name.substr(5, name.size() - 9), is_digit);
}

// Files::list() would hold a whole path for each file, which takes several times the memory. Like
// it, this leaves out pipes, devices and links to folders, so that it can neither hang nor circle.
std::vector<std::string> search_folder(const fs::path& folder, const Files& files,
                                       LogFiles& found) {
  FileGroup group{.folder = folder, .was_searched = true};
  std::vector<std::string> subfolders;
  const auto sort_entry = [&](const fs::path& path, bool is_folder, bool is_file) {
    std::string name = path.filename().string();
    if (is_folder && name != "trash" && !name.starts_with('.')) {
      subfolders.push_back(std::move(name));
    } else if (is_file && could_be_log(name)) {
      group.names.push_back(std::move(name));
    } else {
      ++found.passed_over;
    }
  };
  if (disk().kind(folder) == Files::Kind::kMissing) {  // so it is in memory
    for (const fs::path& path : files.list(folder)) {
      const bool is_folder = files.kind(path) == Files::Kind::kFolder;
      sort_entry(path, is_folder, !is_folder);
    }
  } else {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      std::error_code unreadable;  // reading it will say so
      const bool is_folder = entry.is_directory(unreadable);
      sort_entry(entry.path(), is_folder && !entry.is_symlink(),
                 !is_folder && !entry.is_other(unreadable));
    }
  }
  std::ranges::sort(group.names);
  std::ranges::sort(subfolders);
  found.count += group.names.size();
  found.groups.push_back(std::move(group));
  return subfolders;
}

void search_tree(const fs::path& path, LogFiles& found, const Control& control,
                 const std::function<void(const InputError&)>& fail) {
  for (std::vector<fs::path> waiting{path}; !waiting.empty();) {
    control.throw_if_stopped();
    const fs::path folder = std::move(waiting.back());
    waiting.pop_back();
    try {
      const std::vector<std::string> inner = search_folder(folder, *control.files, found);
      for (auto name = inner.rbegin(); name != inner.rend(); ++name) {
        waiting.push_back(folder / *name);
      }
    } catch (const fs::filesystem_error& error) {
      fail(InputError(Place{folder.string()},
                      "cannot search this folder: " + error.code().message() + "."));
    } catch (const InputError& error) {
      fail(error);
    }
  }
}

}  // namespace

bool is_json_name(std::string_view name) {
  return unpacked_name(name).ends_with(".json");
}

bool could_be_log(std::string_view name) {
  const std::string plain = unpacked_name(name);
  if (plain.starts_with('.') || is_poi_index(plain)) return false;
  return plain.ends_with(".json") || plain.ends_with(".csv") || plain.ends_with(".tsv");
}

LogFiles find_log_files(const std::vector<std::string>& paths, const Control& control,
                        const std::function<void(const InputError&)>& fail) {
  LogFiles found;
  for (const fs::path path : paths) {
    const Files::Kind kind = path == "-" ? Files::Kind::kFile : control.files->kind(path);
    if (kind == Files::Kind::kMissing) {
      throw InputError(Place{path.string()}, "there is no such file or folder.");
    }
    // The shell gives these among the battles for battle-detail/*.
    const std::string name = path.filename().string();
    if (paths.size() > 1 && (name == "trash" || is_poi_index(unpacked_name(name)))) {
      ++found.passed_over;
    } else if (kind == Files::Kind::kFile) {
      found.groups.push_back({path.parent_path(), {name}});
      ++found.count;
    } else {
      search_tree(path, found, control, fail);
    }
  }
  return found;
}

}  // namespace truehit::kancolle

// Unpacks gzip files (RFC 1952).
#pragma once

#include <filesystem>
#include <string>

#include "engine/text/files.h"

namespace truehit {

// What `bytes` unpack to if they start as gzip does, and otherwise the bytes themselves. Several
// members, as `cat a.gz b.gz` makes, are joined. Throws an InputError that names `path` if they are
// cut off or corrupt, or unpack to more than `limit`.
std::string gunzip_if_compressed(std::string bytes, const std::filesystem::path& path,
                                 SizeLimit limit);

}  // namespace truehit

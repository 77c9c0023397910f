// Text as editors and spreadsheets save it, to the one form that the parsers read.
#pragma once

#include <functional>
#include <string>

#include "engine/text/error.h"

namespace truehit {

// Throws an InputError, blamed on the setting `encoding`, unless iconv knows the name or it is
// empty.
void check_encoding(const std::string& encoding);

// The bytes of the file `name` as UTF-8 with \n line ends and no byte order mark.
// UTF-8, UTF-16 and UTF-32 are read as such, with or without a mark. Any other text is read in
// `encoding`. If that is empty uchardet names one, and `warn` says which.
// Throws an InputError with the place of a byte that does not fit.
std::string decode_text(std::string bytes, const std::string& name = {},
                        const std::string& encoding = {},
                        const std::function<void(const Message&)>& warn = {});

// Gives the next piece of a file at each call, and an empty one at its end.
using Pieces = std::function<std::string()>;

Pieces pieces_of(std::string whole);

// As decode_text(), for a file too large to hold. The first megabyte or so that goes beyond ASCII
// settles the encoding.
Pieces decode_pieces(Pieces bytes, const std::string& name, std::string encoding = {},
                     std::function<void(const Message&)> warn = {});

}  // namespace truehit

// What the page's editors and forms are made from.
#pragma once

#include "engine/text/json_writer.h"

namespace truehit::web {

// Adds the language's words and functions, the formats, and each command's arguments to an object.
void write_vocabulary(JsonWriter& json);

}  // namespace truehit::web

// The engine's errors and notes, as the page takes them.
#pragma once

#include <span>
#include <string_view>

#include "engine/text/error.h"
#include "engine/text/json_writer.h"

namespace truehit::web {

// Spells a setting by the label of its field in that command's view, as in “Exact budget”.
Spelling spelling_in(std::string_view command);

void write_problems(JsonWriter& json, std::span<const Diagnostic> diagnostics, Spelling spelling);
void write_messages(JsonWriter& json, std::span<const Message> messages, Spelling spelling);

}  // namespace truehit::web

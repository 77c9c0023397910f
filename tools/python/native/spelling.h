// Settings as a Python caller writes them.
#pragma once

#include <string>

#include "engine/text/error.h"

namespace truehit::python {

// "exact_budget" for "exact-budget", "vary" for "for", and "exact" for "no-exact".
std::string parameter_name(const std::string& setting);

// `trials`, `exact=False`, `where="left_out="` or `set["aim"]`.
std::string keyword_spelling(const SettingName& setting);

}  // namespace truehit::python

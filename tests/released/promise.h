// What a release promises of a command: the same exit status, every field of its JSON, and the
// value of each field that no random stream decides.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace truehit::test {

// How `now` breaks the promise of `released`. Each is {"status": ..., "json": ...}.
std::vector<std::string> broken_promises(const nlohmann::json& released, const nlohmann::json& now);

}  // namespace truehit::test

#include "engine/commands/rules/rules.h"

#include "engine/commands/rules/standalone_source.h"
#include "engine/rule/compile.h"
#include "engine/text/error.h"

namespace truehit {

RulesResult rules(const RulesRequest& request, const Settings& settings, const Control& control) {
  settings.check();
  control.throw_if_stopped();
  RulesResult result;
  if (request.name) {
    result.rule = load_rule(*request.name, {}, control.loader(settings));
    if (request.source) result.source = standalone_source(*result.rule);
    return result;
  }
  if (request.source) {
    throw InputError(setting("source") + " needs a rule.", "Name one, such as `ohr-engine`.");
  }
  for (const BuiltInRule& rule : built_in_rules()) result.built_in.push_back(load_rule(rule.name));
  return result;
}

}  // namespace truehit

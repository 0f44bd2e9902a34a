// A misspelt member is `undefined`, and a misspelt tag equals nothing. Either would make `P ==> Q` hold for no reason.
#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "prove/contracts/contract.hpp"

namespace understudy::contracts {
namespace {

using Form = Syntax::Form;
using Types = std::vector<ir::Type>;  // no unions; none if the type is not known

Types members_of(const ir::Type& type) { return type.is(ir::Sort::Union) ? type.parts : Types{type}; }

class Speller {
 public:
  Speller(ir::Sources& sources, const Routine& routine, const Clause& clause)
      : sources_(sources), routine_(routine), clause_(clause) {}

  Types check(const Syntax& syntax) {
    std::vector<Types> all;
    for (const Syntax& operand : syntax.operands) {
      if (operand.form == Form::Arrow || syntax.form == Form::Forall || syntax.form == Form::Exists) bind(syntax, all);
      all.push_back(check(operand));
    }
    switch (syntax.form) {
      case Form::Name: return parameter(syntax.name);
      case Form::Variable: return bound_[syntax.slot];
      case Form::Member: return member(syntax, all[0]);
      case Form::Index: return items_of(all[0]);
      case Form::OptionalChain: return all[0];
      case Form::Call: return syntax.name == "old" && all.size() == 1 ? all[0] : Types();
      default: break;
    }
    const bool compares = syntax.op == Syntax::Operator::Equal || syntax.op == Syntax::Operator::NotEqual;
    for (size_t side = 0; compares && side < 2; ++side) check_tag(all[side], syntax.operands[1 - side]);
    return {};
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    malformed(clause_.place, "in " + clause_.quoted() + ", " + cause);
  }

  static Types items_of(const Types& lists) {
    return lists.size() == 1 && lists[0].is(ir::Sort::List) ? members_of(lists[0].item()) : Types();
  }

  void bind(const Syntax& syntax, const std::vector<Types>& earlier) {
    const bool is_quantifier = syntax.form == Form::Forall || syntax.form == Form::Exists;
    const Syntax& binder = is_quantifier ? syntax : syntax.operands[earlier.size()];
    bound_.erase(bound_.lower_bound(binder.slot), bound_.end());
    const bool takes_items = syntax.form == Form::Method && syntax.name != "reduce" && !binder.parameters.empty();
    if (takes_items && binder.parameters[0].path.empty()) bound_[binder.slot] = items_of(earlier[0]);
  }

  Types parameter(const std::string& name) const {
    if (name == "result" && clause_.rule == "ensures" && std::ranges::count(routine_.parameters, name) &&
        clause_.text.find("\\result") == std::string::npos)
      refuse("`result` is also a parameter; write `\\result` for the value");
    const size_t at = std::ranges::find(routine_.parameters, name) - routine_.parameters.begin();
    return at < routine_.declared.size() && name != "result" ? members_of(routine_.declared[at]) : Types();
  }

  bool is_in_code(std::string_view word) const {
    const auto spells = [&](Node node) { return node.text() == word; };
    return std::ranges::any_of(sources_.files(), [&](const fs::path& file) {
      return !ir::front_end_of(file) || std::ranges::any_of(sources_.root_of(file).descendants(), spells);
    });
  }

  Types member(const Syntax& syntax, const Types& holders) const {
    const std::string& name = syntax.name;
    const auto is_open = [](const ir::Type& each) { return each.wire == ir::Wire::Collection; };
    if (is_among(name, {"length", "size", "toNat", "abs"}) || std::ranges::any_of(holders, is_open)) return {};
    Types found;
    std::vector<std::string> known;
    // `type lines.price real` speaks of each line.
    for (const ir::Type& holder : clause_.rule == "type" && !items_of(holders).empty() ? items_of(holders) : holders) {
      known.insert(known.end(), holder.fields.begin(), holder.fields.end());
      if (const auto at = holder.field(name))
        std::ranges::copy(members_of(holder.parts[*at]), std::back_inserter(found));
    }
    const Syntax& holder = syntax.operands[0];
    // An object may have a getter of that name.
    const bool is_closed = !holders.empty() && holder.name != "this" && holders[0].wire != ir::Wire::Object;
    const bool is_class = holder.form == Form::Name && holders.empty() && holder.name != "result";
    if (found.empty() && !is_class && (is_closed || !is_in_code(name))) {
      refuse(fmt::format("`{}` has no member \"{}\"{}", clause_.text.substr(holder.begin, holder.end - holder.begin),
                         name, suggestion(name, known)));
    }
    return found;
  }

  void check_tag(const Types& types, const Syntax& literal) const {
    if (literal.form != Form::Literal || !literal.value.is(Kind::String)) return;
    std::vector<std::string> tags;
    for (const ir::Type& type : types) {
      if (type.is(ir::Sort::String) && type.among.empty()) return;
      for (const Value& tag : type.is(ir::Sort::String) ? type.among : List()) tags.push_back(tag.string());
    }
    if (!tags.empty() && !std::ranges::count(tags, literal.value.string()))
      refuse("the type rules out " + to_json(literal.value) + suggestion(literal.value.string(), tags));
  }

  ir::Sources& sources_;
  const Routine& routine_;
  const Clause& clause_;
  std::map<size_t, Types> bound_;  // by slot
};

}  // namespace

void check_spelling(ir::Sources& sources, const Routine& routine) {
  for (const auto* clauses :
       {&routine.contract->preconditions, &routine.contract->postconditions, &routine.contract->fields}) {
    for (const Clause& clause : *clauses) Speller(sources, routine, clause).check(clause.syntax);
  }
}

}  // namespace understudy::contracts

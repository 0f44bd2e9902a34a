#include "synthesize/static/comment_contracts.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/expression/syntax.hpp"
#include "bundles/text.hpp"
#include "sources/directives.hpp"
#include "sources/ir/front_end.hpp"

namespace understudy::statics {
namespace {

using Arguments = std::map<std::string, std::string>;  // how a bundle's contract says each parameter

struct Found {
  Contract contract;
  std::string problem;
};

void add_names(const Syntax& syntax, std::map<size_t, const Syntax*, std::greater<>>& names) {
  if (syntax.form == Syntax::Form::Name) names[syntax.begin] = &syntax;
  for (const Syntax& operand : syntax.operands) add_names(operand, names);
}

std::string with_arguments(std::string text, const Arguments& arguments) {
  const Syntax syntax = parse_syntax(text);
  std::map<size_t, const Syntax*, std::greater<>> names;
  add_names(syntax, names);
  for (const auto& [begin, name] : names) {
    const size_t start = text.find(name->name, begin);
    if (!arguments.contains(name->name) || (start > 0 && text[start - 1] == '\\')) continue;
    text.replace(start, name->name.size(), arguments.at(name->name));
  }
  return text;
}

// In a comment that asks for an item, but in a bundle for a position.
bool looks_in(const Syntax& syntax, const std::string& list) {
  if (syntax.form == Syntax::Form::Binary && syntax.op == Syntax::Operator::In && syntax.operands[1].name == list)
    return true;
  return std::ranges::any_of(syntax.operands, [&](const Syntax& operand) { return looks_in(operand, list); });
}

// Throws an Error if it would mean something else in a bundle.
void check_meaning(const Syntax& syntax, Node function) {
  const auto spells = [&](std::string_view word) {
    return std::ranges::count(function.descendants(), word, &Node::text) > 0;
  };
  if (syntax.form == Syntax::Form::Literal &&
      ((syntax.value.is(Tag::Undefined) && spells("null")) || (syntax.value.is(Kind::Null) && spells("undefined"))))
    fail("in a bundle, `null` equals `undefined`");
  if (syntax.form == Syntax::Form::Index && syntax.operands[1].form == Syntax::Form::Unary)
    fail("in a bundle, a negative index finds nothing; write `.at(-1)`");
  for (const Syntax& operand : syntax.operands) check_meaning(operand, function);
}

Found read_contract(ir::Sources& sources, const ir::FrontEnd& language, const ir::Definition& definition,
                    std::string op) {
  Found found{{std::move(op)}};
  Contract& contract = found.contract;
  try {
    std::vector<Directive> directives;
    for (const Comment& comment : opening_comments(definition.node)) {
      if (const auto each = directive_of(comment); each && is_among(each->name, {"requires", "ensures", "type"}))
        directives.push_back(*each);
    }
    if (directives.empty()) return found;
    Arguments arguments;
    for (const ir::Parameter& each : language.parameters(sources, definition)) {
      for (const Directive& directive : directives) {
        if (each.type && each.type->is(ir::Sort::List) && directive.name != "type" &&
            looks_in(parse_syntax(directive.text), each.name))
          fail("`in {0}` would ask for a position; write `{0}.includes(…)`", each.name);
      }
      const size_t at = arguments.size();
      const bool has_keywords = definition.node.is("function_definition");
      arguments[each.name] =
          has_keywords ? fmt::format("(args[{}] ?? kwargs.{})", at, each.name) : fmt::format("args[{}]", at);
    }
    for (const Directive& each : directives) {
      const std::vector<std::string> words = split(each.text, ' ');
      if (each.name != "type") check_meaning(parse_syntax(each.text), definition.node);
      if (each.name == "requires")
        contract.requirements.emplace_back(with_arguments(each.text, arguments), call_names());
      if (each.name == "ensures")
        contract.guarantees.emplace_back(with_arguments(each.text, arguments), result_names());
      if (each.name == "type" && words.size() == 2 && words[1] == "nat" && arguments.contains(words[0])) {
        contract.requirements.emplace_back(arguments.at(words[0]) + " >= 0", call_names());
      }
    }
  } catch (const Error& error) {
    found.problem = error.what();
  } catch (const ir::Unsupported& problem) {
    found.problem = problem.what + " cannot be read";
  }
  return found;
}

// Empty if the example is within the contract, or outside what it requires.
std::string contradiction(const Contract& contract, const Step& step) try {
  const Value args = step.call.args, kwargs = step.call.kwargs;
  const Value* result = find(step.seen, "return");
  const auto holds = [&](const Expression& each) {
    return each.holds({{"args", &args}, {"kwargs", &kwargs}, {"result", result}});
  };
  if (!result || !std::ranges::all_of(contract.requirements, holds)) return "";
  const auto broken = std::ranges::find_if_not(contract.guarantees, holds);
  return broken == contract.guarantees.end() ? "" : "an example contradicts `" + broken->text() + "`";
} catch (const Error& error) {
  return error.what();
}

}  // namespace

std::string add_comment_contracts(Head& head, const ExampleSet& examples, const std::vector<fs::path>& files,
                                  const LegacySource& legacy, const fs::path& root) {
  ir::Sources sources(head.language == "python2" ? head.language : "", root);
  sources.is_for_contracts = true;
  std::map<std::string, Found> all;
  for (const Subject& subject : head.subjects) {
    const std::vector<const FunctionDefinition*> functions = legacy.functions_of(subject);
    for (const FunctionDefinition* function : functions) {
      const ir::FrontEnd* language = ir::front_end_of(function->file);
      const bool is_only = std::ranges::count(functions, function->name, &FunctionDefinition::name) == 1;
      if (!language || !is_only || !subject.find(function->name) || !std::ranges::count(files, function->file))
        continue;
      for (const ir::Definition& each : language->definitions(sources.root_of(function->file))) {
        if (each.operation != function->name || each.target != function->owner) continue;
        const std::string op = subject.name + "." + function->name;
        Found found = read_contract(sources, *language, each, op);
        found.contract.place = fmt::format("{}:{}", function->file.lexically_relative(root).string(), each.node.line());
        if (!found.problem.empty() || !found.contract.requirements.empty() || !found.contract.guarantees.empty())
          all.emplace(op, std::move(found));
      }
    }
  }
  for (size_t at = 0; at < examples.size() && !all.empty(); ++at) {
    for (const Step& step : parse_example(examples[at]).steps) {
      const auto own = all.find(step.call.name());
      if (own != all.end() && own->second.problem.empty())
        own->second.problem = contradiction(own->second.contract, step);
    }
  }
  size_t count = 0;
  std::vector<Contract>& contracts = head.declared.contracts;
  for (auto& [op, found] : all) {
    if (found.problem.empty() && std::ranges::count(contracts, op, &Contract::op))
      found.problem = "boundary.yml gives this operation one";
    if (found.problem.empty()) {
      contracts.push_back(found.contract);
      ++count;
    } else {
      head.gaps.push_back({"contract_left_out", op, found.contract.place,
                           "the contract in its comments was left out: " + found.problem,
                           "state it under `contracts:` in boundary.yml"});
    }
  }
  return all.empty() ? "" : fmt::format("Took {} from comments.\n", counted(count, "contract"));
}

}  // namespace understudy::statics

// Calls of what the table lists.
#include <algorithm>
#include <cctype>

#include "bundles/text.hpp"
#include "sources/effects/inference.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;
using Texts = std::vector<std::string>;

// kComputed unless each is a literal.
Texts texts_in(const Values& values) {
  Texts texts;
  for (const Atom& atom : values) {
    if (atom.kind != Is::Text) return {std::string(kComputed)};
    texts.emplace_back(atom.name);
  }
  return texts.empty() ? Texts{std::string(kComputed)} : texts;
}

// "$1", "$this", or "$1:mode" for one that may be given by keyword.
Values referred_to(const std::string& reference, const Invocation& invocation) {
  if (reference == "$this") return invocation.receiver;
  if (reference.size() < 2 || !std::isdigit(static_cast<unsigned char>(reference[1]))) return {};
  return invocation.argument(reference[1] - '0',
                             std::string_view(reference).substr(std::min<size_t>(3, reference.size())));
}

Texts fetch_methods(Flow& flow, const Invocation& invocation) {
  Values methods;
  for (const Atom& options : invocation.argument(1)) {
    const Values found = flow.lookup(options, "method");
    const bool is_open = options.is_unknown() || options.place;
    merge(methods, found.empty() && !is_open ? Values{{Is::Text, "GET"}} : found.empty() ? Values{options} : found);
  }
  const bool plain =
      texts_in(invocation.argument(0))[0] != kComputed ||
      std::ranges::all_of(invocation.argument(0), [](const Atom& url) { return url.kind < Is::Builtin; });
  Texts texts = texts_in(methods.empty() && plain ? Values{{Is::Text, "GET"}} : methods);
  for (std::string& text : texts)
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::toupper(c); });
  return texts;
}

// What the options among a call's arguments hold under `name`.
Values option(Flow& flow, const Invocation& invocation, std::string_view name) {
  Values found;
  for (const Values& argument : invocation.arguments) {
    for (const Atom& atom : argument) {
      if (atom.kind == Is::Object && atom.name.empty()) merge(found, flow.lookup(atom, name));
    }
  }
  std::erase(found, Atom{Is::Nothing});
  return found;
}

// Of a call of node:net or node:http, which takes a URL, a port and a host, or options.
Texts addresses(Flow& flow, const Invocation& invocation) {
  Values hosts = option(flow, invocation, "hostname"), ports = option(flow, invocation, "port");
  merge(hosts, option(flow, invocation, "host"));
  const Values first = invocation.argument(0);
  const bool has_options = std::ranges::all_of(first, [](const Atom& atom) { return atom.kind == Is::Object; });
  Texts texts = texts_in(first);
  if (!has_options && (!hosts.empty() || !ports.empty())) return {std::string(kComputed)};
  if (!has_options && texts[0].find_first_not_of("0123456789") != std::string::npos) {
    std::ranges::transform(texts, texts.begin(), host_of);
    return texts;
  }
  const Texts numbers = has_options ? texts_in(ports) : texts;
  texts = texts_in(has_options ? hosts : invocation.argument(1));
  for (std::string& text : texts) {
    if (text != kComputed && numbers.size() == 1 && numbers[0] != kComputed) text += ":" + numbers[0];
  }
  return texts;
}

bool is_local(const Values& handles) {
  return !handles.empty() && std::ranges::all_of(handles, [](const Atom& atom) {
    return atom.kind == Is::Nothing || (atom.kind == Is::Object && !atom.place);
  });
}

std::string program_of(const std::string& command) {
  const bool compound = command.find_first_of(";|&`$<>\n=\"'") != std::string::npos;
  return compound ? std::string(kComputed) : command.substr(0, command.find(' '));
}

}  // namespace

std::vector<std::string> Inference::scopes(const std::string& effect, const std::string& reference,
                                           std::string_view name, const Invocation& invocation) {
  if (!reference.starts_with('$') || std::isupper(static_cast<unsigned char>(reference[1]))) return {reference};
  if (reference == "$name") return {std::string(name == kAny || name == kEach ? kComputed : name)};
  if (reference == "$method") return fetch_methods(flow_, invocation);
  if (reference == "$address") return addresses(flow_, invocation);
  if (effect == "Run" && !option(flow_, invocation, "shell").empty()) return {std::string(kComputed)};
  Values values = referred_to(reference, invocation);
  if (effect == "Run" && values.size() == 1 && values[0].kind == Is::Object) values = flow_.member(values, "0");
  Texts texts = texts_in(values);
  for (std::string& text : texts) {
    if (effect == "Net") text = host_of(text);
    if (effect == "Run") text = program_of(text);
  }
  return texts;
}

void Inference::apply(const std::vector<Allowance>& effects, std::string_view name, const Invocation& invocation,
                      const Site& site) {
  for (Allowance allowance : effects) {
    if (allowance.name == "Unknown") {
      add_unknown(callee_text(*site.op), site);
      continue;
    }
    if (allowance.name == "Mutate" && !allowance.scopes.empty() && allowance.scopes[0][0].starts_with('$')) {
      mutate(referred_to(allowance.scopes[0][0], invocation), "", site);
      continue;
    }
    Texts names = {allowance.name};
    if (allowance.name == "Open" && allowance.scopes.size() == 2) {
      const std::string& mode_at = allowance.scopes[1][0];
      const Values given = mode_at == "$flag" ? option(flow_, invocation, "flag") : referred_to(mode_at, invocation);
      const Texts modes = given.empty() || given[0].kind == Is::Function ? Texts{"r"} : texts_in(given);
      names.clear();
      for (const std::string& mode : modes) {
        if (mode == kComputed) add_unknown(callee_text(*site.op), site);
        if (mode.substr(0, mode.find(':')).find_first_of("r+") != std::string::npos) names.emplace_back("FsRead");
        if (mode.substr(0, mode.find(':')).find_first_of("wax+") != std::string::npos) names.emplace_back("FsWrite");
      }
      allowance.scopes.pop_back();
    }
    const bool unscoped = is_among(allowance.name, {"Dom", "CookieRead", "CookieWrite"});
    if (allowance.scopes.empty() && is_built_in(allowance.name) && !unscoped)
      allowance.scopes.assign(scope_count(allowance.name), {std::string(kComputed)});
    for (Texts& choices : allowance.scopes) choices = scopes(allowance.name, choices[0], name, invocation);
    for (const std::string& each : names) {
      allowance.name = each;
      for (Effect& effect : allowance.effects()) {
        if (each == "Throw") effect.bases = lineage({Is::Builtin, effect.scopes[0]});
        add_effect(std::move(effect), site);
      }
    }
    add({Fact::Kind::Trusted, {callee_text(*site.op)}}, site);
  }
}

// Handing `process.env` over reads all of it.
void Inference::read_whole(const Values& values, const Site& site) {
  for (const Atom& atom : values) {
    if (const Builtin* row = atom.kind == Is::Builtin ? flow_.row_of(atom, kAny) : nullptr)
      apply(row->read, kAny, {}, site);
  }
}

void Inference::run_callbacks(const Builtin& row, const Invocation& invocation, const Site& site) {
  Values required = invocation.argument(Variable::kByKeyword, "&");
  if (row.at == "last" && !invocation.arguments.empty()) merge(required, invocation.arguments.back());
  if (!row.at.empty() && row.at != "last") {
    const bool by_index = std::isdigit(static_cast<unsigned char>(row.at[0]));
    merge(required, invocation.argument(by_index ? row.at[0] - '0' : Variable::kByKeyword, row.at));
  }
  std::erase_if(required, [](const Atom& atom) { return atom.kind == Is::Object; });
  for (const Values& argument : invocation.arguments) {
    read_whole(argument, site);
    for (const Atom& atom : argument) {
      const bool is_code = (atom.kind == Is::Function && !atom.site->target->is_class) ||
                           (atom.is_unknown() && atom.name == "function") ||
                           (atom.kind == Is::Builtin && flow_.table().find(atom.name));
      // To store or inspect a function is not to call it.
      if (is_code && !row.callback.empty()) include(required, atom);
    }
  }
  if (required.empty()) return;
  const Origin::Way way = way_of(row);
  Invocation inner{
      required, {}, {flow_.yielded(invocation, way, 0), flow_.yielded(invocation, way, 1), invocation.receiver}};
  if (row.callback == "executor") inner.arguments.assign(2, {{Is::Builtin, "Promise.resolve"}});
  if (row.callback == "later") inner.arguments.assign(3, {{Is::Opaque}});
  if (row.callback == "later" && row.at == "0" && invocation.arguments.size() > 2)
    merge(inner.arguments[0], invocation.arguments[2]);
  if (!row.release.empty() || row.returns == "Socket") inner.arguments = {{{Is::Object, row.returns, site.op}}};
  const bool rejects = row.callback == "promise" || row.callback == "executor";
  invoke(inner, site.deeper(rejects ? Throws::Vanish : row.callback == "later" ? Throws::Escape : Throws::Rise));
}

void Inference::invoke_builtin(const Atom& callee, const Invocation& invocation, const Site& site) {
  const Builtin* row = flow_.table().find(callee.name);
  if (!row || (row->is_value && row->call.empty())) return invoke_unknown(callee, invocation, site);
  const std::string_view name = callee.name.substr(callee.name.find_last_of(".#") + 1);
  if (callee.name.find('#') != std::string_view::npos && std::ranges::any_of(invocation.receiver, &Atom::is_unknown))
    state_of(site).summary.guesses = true;
  const bool minds_arguments =
      row->bare == "true" || (row->bare == "new" && (invocation.constructs || site.op->name == kConstructor));
  // A spread may be empty.
  if (minds_arguments && invocation.keywords == std::vector{kAny}) add_unknown(callee_text(*site.op), site);
  const bool is_spared =
      (minds_arguments && (site.passed || !invocation.arguments.empty())) ||
      (row->shared &&
       is_local(callee.name.find('#') == std::string_view::npos ? invocation.argument(0) : invocation.receiver));
  for (const Allowance& effect : row->call) {
    if (!is_spared || effect.name == "Mutate") apply({effect}, name, invocation, site);
  }
  if (is_among(callee.name, {"RegExp#test", "RegExp#exec"})) match(invocation.receiver, site);
  if (callee.name.find('#') != std::string_view::npos && !row->callback.empty()) drain(invocation.receiver, site);
  run_builtin_hooks(*row, name, invocation, site);
  run_callbacks(*row, invocation, site);
}

}  // namespace understudy::effects

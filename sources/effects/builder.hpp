// What a front end writes a module's operations with. Names are resolved at the end, so a use may precede its
// declaration.
#pragma once

#include <functional>
#include <map>

#include "sources/effects/code.hpp"
#include "sources/effects/table.hpp"
#include "sources/tsconfig.hpp"

namespace understudy::effects {

struct Arguments {
  std::vector<const Op*> values;
  std::vector<std::string_view> keywords;

  void add(const Op* value, std::string_view keyword = "");
};

class Builder {
 public:
  Builder(Module& module, const Table& table, const Tsconfig& config);

  // Throws an Error if an `effect` directive stands before no function.
  void finish();

 protected:
  using Body = std::function<void()>;

  Op* emit(Op::Kind kind, Node node, std::string_view name = "", std::vector<const Op*> in = {});
  Op* constant(Node node, Atom::Kind kind, std::string_view name = "");
  Op* scalar(Node node) { return constant(node, Atom::Kind::Scalar); }
  Op* lost(Node node) { return constant(node, Atom::Kind::Lost); }
  // A Text if the node is a literal without interpolation, else a Scalar.
  Op* text(Node node);
  Op* object(Node node, std::string_view type = "") { return emit(Op::Kind::Object, node, type); }
  // An object of a built-in type that holds `elements`.
  Op* container(Node node, std::string_view type, const std::vector<const Op*>& elements);
  Op* array(Node node, const Arguments& items);
  Op* either(Node node, std::vector<const Op*> choices) { return emit(Op::Kind::Either, node, "", std::move(choices)); }
  Op* instance(Node node, const Op* type) { return emit(Op::Kind::Instance, node, "", {type, nullptr}); }
  Op* read(Node node, std::string_view name) { return emit(Op::Kind::Read, node, name); }
  Op* assign(Node node, std::string_view name, const Op* value);
  // In the innermost block, or with `hoisted` in the function.
  Op* declare(Node node, std::string_view name, const Op* value, bool hoisted = false);
  Op* member(Node node, const Op* base, std::string_view name, const Op* key = nullptr);
  Op* store(Node node, const Op* base, std::string_view name, const Op* value, const Op* key = nullptr);
  Op* define(Node node, const Op* base, std::string_view name, const Op* value, bool shadows = true);
  Op* call(Node node, const Op* callee, const Op* receiver, const Arguments& arguments);
  // Looks the method up in `owner`, or else in the receiver.
  Op* call_method(Node node, const Op* receiver, std::string_view name, const Arguments& arguments,
                  const Op* owner = nullptr);
  // The language calls methods of `receiver` by itself. `methods` is as under `implicit` in the table.
  const Op* implicit(Node node, std::string_view methods, const Op* receiver, const Op* argument = nullptr);
  // Applies a decorator to a stand-in for a function's body. The function then reads the result by the name returned.
  std::string_view decorate(Node decorator, const Op* callee, const Arguments& more = {});
  // The file's exports, or else the built-in `name`.
  Op* import(Node node, const std::optional<fs::path>& file, std::string name);
  // After the class's own members.
  void inherit(Node node, const Op* type, const Op* base);

  // `body` runs with the new function as the current one. Without a name, it is called after the one that holds it.
  Op* function(Node node, std::string name, const Body& body);
  Op* new_class(Node node, std::string name);
  // Gives the instances of `type` a constructor that keeps each argument under `prefix` and its name.
  void keep_fields(Node node, const Op* type, const std::vector<std::string_view>& names, std::string_view prefix = "");
  // Its value, for the front end to bind. `type` may be nullptr.
  const Op* parameter(Node node, std::string_view name, const Op* type, int position, bool rest = false);
  int next_position() const;
  void block(const Body& body);
  void guarded(Guard guard, const Body& body);
  // Directives before `node`, a decorator or an overload, belong to the next function.
  void carry_bound(Node node);
  bool has_bound(Node node) const { return bounds_.contains(node.begin()); }
  std::string_view kept(std::string text) { return module_.texts.emplace_back(std::move(text)); }

  Module& module_;
  const Table& table_;
  const Tsconfig& config_;
  Function* function_;
  Scope* scope_;

 private:
  void take_bound(Function& function, size_t offset);
  void add_bound(Function& function, const Directive& directive) const;
  void resolve_names();

  const Guard* guard_ = nullptr;
  std::multimap<size_t, const Directive*> bounds_;  // by where the code after them begins
  std::vector<size_t> carried_;
};

// The first of them that is a file.
std::optional<fs::path> first_file(const std::vector<fs::path>& candidates);

void read_javascript(Module& module, const Table& table, const Tsconfig& config);
void read_python(Module& module, const Table& table, const Tsconfig& config);
void read_ruby(Module& module, const Table& table, const Tsconfig& config);
// In Ruby, every file sees what one defines at its top level, and may open its classes again.
void link_ruby(std::deque<Module>& modules);

}  // namespace understudy::effects

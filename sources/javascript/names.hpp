// What the names at the top of a JavaScript or TypeScript file stand for, through imports too.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sources/ir/front_end.hpp"

namespace understudy::javascript {

struct Outer {
  enum class Kind {
    Unbound,    // a built-in, or a global
    Function,   // `node` is the function
    Signature,  // `declare function`
    Constant,   // `node` is its value
    Declared,   // `node` is the enum, class, interface or type alias
    Module,     // one of the project's: `node` is its root
    Foreign,    // `member` of the module `module`, or all of it
  };

  Kind kind = Kind::Unbound;
  Node node;
  std::string module, member;
};

Node root_of(Node node);
bool is_function(Node node);
// Without parentheses, and what only TypeScript's checker reads.
Node bare(Node node);
// The identifiers that a pattern binds.
std::vector<Node> bound_names(Node pattern);
std::vector<Node> parameters_of(Node function);
// The class whose objects have this method; absent for any other function.
Node class_of(Node function);
// Every identifier within that is spelled so.
std::vector<Node> uses_of(Node within, std::string_view name);
// Whether it is assigned to.
bool is_target(Node node);
// Whether a built-in method of this name changes its receiver.
bool is_changing(std::string_view method);

// Both throw Unsupported if the name may come to stand for something else.
Outer resolve(ir::Sources& sources, Node identifier);
Outer resolve_export(ir::Sources& sources, Node root, std::string_view name);
// The identifier that declares a name at the top of the file; absent if there is none.
Node declared_name(ir::Sources& sources, Node root, std::string_view name);
// The declaration of a type; absent if there is none.
Node resolve_type(ir::Sources& sources, Node identifier);

// Whether the file assigns to the name or to a member of it, or calls a method that changes an array.
bool is_changed(ir::Sources& sources, Node root, std::string_view name);
// The same of another file that imports the name.
bool is_changed_elsewhere(ir::Sources& sources, Node root, std::string_view name);
// Where it may replace a member of a built-in, or an export by a computed name; nothing if it does not.
Node patch_of(ir::Sources& sources, Node root, std::string_view name);
// Whether it hands the whole object to other code, which might change it.
bool is_handed_on(ir::Sources& sources, Node root, std::string_view name);

std::vector<ir::Definition> definitions(Node root);
std::vector<ir::Definition> methods(Node root);

}  // namespace understudy::javascript

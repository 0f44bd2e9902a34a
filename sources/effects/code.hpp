// Source code as effect inference sees it, in any language: each function is a list of operations, whose order does not
// matter, and each operation stands for the set of things that it may evaluate to.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "sources/directives.hpp"
#include "sources/effects/effect.hpp"

namespace understudy::effects {

struct Function;
struct Module;
struct Op;
struct Variable;

// Members with a meaning of their own.
inline constexpr std::string_view kAny = "*",  // an element, or a member whose name is computed
    kEach = "<each>",                          // what a loop over it yields
    kDelegate = "...",                         // where else its members come from: a spread, a base class
    kSubclasses = "<subclasses>", kFields = "<fields>", kConstructor = "constructor", kCallable = "()",
                                  kRebinding = "=",  // the variable itself, not what it holds
    kTrap = "<trap>",                                // functions that any use of it may run, as a Proxy's are
    kClass = "__class__",                            // of an instance
    kDeeper = "<deeper>";                            // where a long path was cut

// How a value is reached from a parameter or an outer variable: `order.items`.
struct Place {
  const Variable* root;
  const Place* parent;  // nullptr for the root itself
  std::string_view name;
  int depth;
};

// The calls that a value was returned through, innermost first. They say what their callees' parameters were.
struct Origin {
  // A Fold's accumulator is its first parameter, and a Memo's its second.
  enum class Way { Direct, Callback, Fold, Memo };

  const Function* callee;
  const Op* call;
  Way way;
  const Origin* outer;

  bool operator==(const Origin&) const = default;
};

// One thing that an expression may be.
struct Atom {
  enum class Kind {
    Nothing,
    Text,      // `name` is the text
    Scalar,    // any other string, number or truth value
    Builtin,   // `name` is its path in the table
    Object,    // made at `site`; `name` is its built-in type, if any. At a Function's site, an instance of that
    Function,  // or a class
    Opaque,    // data of unknown type, which is fresh unless it has a place
    Lost,      // anything at all
  };

  Kind kind;
  std::string_view name;
  const Op* site = nullptr;
  const Place* place = nullptr;
  const Origin* origin = nullptr;

  bool operator==(const Atom& other) const {
    return site == other.site && place == other.place && origin == other.origin && kind == other.kind &&
           name == other.name;
  }
  // An instance of one of the program's classes, or an object that it wrote out.
  bool is_own_object() const { return kind == Kind::Object && site && name.empty() && !site_is_type(); }
  bool site_is_type() const;
  bool is_unknown() const { return kind == Kind::Opaque || kind == Kind::Lost; }
};

using Values = std::vector<Atom>;

// Values that only grow, with the operations to look at again when they do.
struct Cell {
  Values values;
  std::vector<const Op*> readers;
  uint64_t grown_at = 0;
  bool shadows = false;  // a member that hides those of its object's delegates
};

struct Variable {
  static constexpr int kLocal = -1, kSelf = -2, kByKeyword = -3;

  std::string_view name;
  const Function* owner = nullptr;
  int position = kLocal;  // among the parameters
  bool rest = false;
  bool is_read = false, is_captured = false;
  mutable Cell cell;

  bool is_parameter() const { return position != kLocal; }
};

struct Scope {
  Scope* outer = nullptr;
  const Function* function = nullptr;
  std::unordered_map<std::string_view, Variable*> variables;
};

// A `try` with handlers.
struct Guard {
  const Guard* outer = nullptr;
  bool catches_all = false;
  std::string_view ordinary;  // if so, the class that it means by all; an exit, for one, is not of it
  std::vector<const Op*> classes;
};

struct Op {
  enum class Kind {
    Constant,   // `constant`
    Object,     // a new one, of the built-in type `name`
    Function,   // `target`
    Parameter,  // `variable`, of the type in[0]
    Read,       // `variable`, or else the built-in `name`
    Write,      // in[0] to `variable`
    Member,     // `name` of in[0], or the one that in[1] names
    Store,      // in[1] to `name` of in[0], or to the one that in[2] names
    Either,
    Instance,  // of the class or type in[0], with the elements in[1]
    Await,
    Implicit,  // the language calls the methods that `name` lists on in[0], with the argument in[1]
    Call,      // in[0], on the receiver in[1], with the rest as arguments
    Return,
    Throw,
    Import,    // `module`
    Unparsed,  // code that could not be read
  };

  Kind kind;
  Node node;
  std::string_view name;
  std::vector<const Op*> in;  // nullptr for one that is absent
  // Of each argument: its name, kAny for a spread, or nothing. Of a Read in Ruby, the constants that it may mean.
  std::vector<std::string_view> keywords;
  Atom::Kind constant = Atom::Kind::Nothing;
  const Function* function = nullptr;  // that holds it
  const Function* target = nullptr;
  const Module* module = nullptr;
  Variable* variable = nullptr;
  Scope* scope = nullptr;
  const Guard* guard = nullptr;
  bool declares = false;    // a Write or Store that changes nothing, or a Read whose value outlives its function
  bool shadows = false;     // a Store that hides delegates' members, or a Write that every later Read follows
  bool called = false;      // a Member that is a method call's callee, or a Store through Ruby's `name=`
  bool indexes = false;     // a Member or Store with brackets, which a class may define
  bool constructs = false;  // a Call with `new`
  bool discarded = false;   // a Call whose result nothing looks at
  bool managed = false;     // a Call whose result the language releases
  bool is_type = false;     // an Object that describes others
  bool is_exports = false;  // the Object that a module starts with, and may replace
  mutable bool stale = true;
  mutable int passes = 0;
  mutable int64_t work = 0;  // that inference has spent on it
  mutable uint64_t evaluated_at = 0;
  mutable Cell cell;
};

inline bool Atom::site_is_type() const { return site && site->is_type; }

struct Bound {
  std::vector<Allowance> allowances;
  int line = 1, column = 1;
};

struct Function {
  std::string name;  // "Cart.total"
  Node node;
  const Module* module = nullptr;
  const Function* outer = nullptr;  // nullptr for a module's top level
  std::vector<Op*> ops;
  std::vector<const Variable*> parameters;
  std::optional<Bound> bound;
  bool is_named = false, is_class = false, is_constructor = false;
  mutable bool is_getter = false;  // a descriptor may make it one
  bool is_async = false;
  bool is_implied = false;  // the language writes it, so no report lists it
  bool rejects = false;     // what it throws goes into its promise
  bool has_body = true;
  size_t index = 0;  // in the whole program
  mutable Cell returns, self;

  bool is_within(const Function* other) const { return this == other || (outer && outer->is_within(other)); }
};

struct Module {
  fs::path path;
  SourceFile source;
  std::vector<Directive> directives;
  std::deque<Function> functions;  // its top level first
  std::deque<Op> ops;
  std::deque<Variable> variables;
  std::deque<Scope> scopes;  // its top level first
  std::deque<Guard> guards;
  std::deque<std::string> texts;
  const Op* exports = nullptr;
  std::vector<std::pair<Op*, fs::path>> imports;
};

}  // namespace understudy::effects

// Works out what each operation of a program may evaluate to. A parameter stays a symbol, its Place, within its
// function, and each call puts its own arguments in for it, so one caller's values never reach another.
#pragma once

#include <array>
#include <memory_resource>
#include <set>
#include <unordered_set>

#include "sources/effects/code.hpp"
#include "sources/effects/table.hpp"

namespace understudy::effects {

struct Invocation {
  Values callees, receiver;
  std::vector<Values> arguments;
  std::vector<std::string_view> keywords;
  bool constructs = false;
  bool shifted = false;  // by `call` or `apply`

  // Nothing if it was not given. `position` is as in Variable.
  Values argument(int position, std::string_view keyword = "", bool rest = false) const;
  Values argument(const Variable& parameter) const;
};

// Adds those that are new. Past a limit, one Lost stands for the rest. Returns whether anything was added.
bool merge(Values& into, const Values& more);
void include(Values& into, Atom atom);
inline Atom placed(Atom atom, const Place* place) {
  if (!place || atom.kind < Atom::Kind::Object) return atom;
  if (atom.kind == Atom::Kind::Lost) atom.kind = Atom::Kind::Opaque;
  atom.place = place;
  return atom;
}
// How a built-in calls its callbacks.
Origin::Way way_of(const Builtin& row);
// Whether `function` can name it.
bool is_visible(const Variable& variable, const Function& function);

class Flow {
 public:
  // `functions` is the whole program, each at its index.
  Flow(const Table& table, const std::vector<const Function*>& functions);

  const Table& table() const { return table_; }
  // Allows a fixed number of lookups more. Past them every member is Lost, so tangled code cannot take for ever.
  void refuel() { fuel_ = kFuel; }
  // Counts the values looked into so far.
  int64_t work() const { return work_; }
  Invocation invocation(const Op& call);
  // The name that a Member or Store is for.
  std::string_view name_of(const Op& op);
  // Lost, or a value of unknown type, where nothing is known to be there. A getter is returned as itself.
  Values member(const Values& bases, std::string_view name, bool called = false);
  // Only what is known to be there.
  Values lookup(const Atom& base, std::string_view name, bool called = false, int depth = 0);
  // What lies at `place` if its root holds `roots`.
  Values values_at(const Values& roots, const Place* place, bool called = false);
  // From the terms of the calls that they were returned through to those of the caller.
  Values translate(Values values, const Origin* origin);
  Values elements(const Invocation& invocation);
  // What a built-in passes to its callbacks at `position`.
  Values yielded(const Invocation& invocation, Origin::Way way, int position);
  const Place* place_of(const Variable* root, const Place* parent = nullptr, std::string_view name = "");
  // The row for a member of a Builtin, or of an Object of a built-in type.
  const Builtin* row_of(const Atom& base, std::string_view name);
  // The functions that are stored under each name, in any object. nullptr stands for a built-in.
  using Definitions = std::unordered_map<std::string_view, std::set<const Function*>>;
  const Definitions& definitions() const { return definitions_; }
  // Whether a parameter of this type may hold an instance of a subclass that has its own `name`.
  bool is_overridden(const Atom& object, std::string_view name, int depth = 0);
  std::string_view kept(std::string text) { return *texts_.insert(std::move(text)).first; }

 private:
  static constexpr int kFuel = 150;

  // What was stored under a name in an object that is not known, or in a built-in.
  enum class Stray { Code, Text, Alias, Patch };

  struct Key {
    const void *first, *second;
    std::string_view name;
    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    size_t operator()(const Key& key) const;
    size_t operator()(const Origin& origin) const;
  };

  void solve();
  void refresh(const Op& op);
  void wake(const Op* op);
  // Whether nothing more will turn up, so that what is missing is unknown. If not, the reader is asked again then.
  bool is_closed();
  Values evaluate(const Op& op);
  const Values& read(Cell& cell);
  const Values& read(const Op* op);
  void write(Cell& cell, const Values& values);
  Cell& field(const Atom& object, std::string_view name);

  // As `placed`, and with strings too where the language can change them.
  Atom held(Atom atom, const Place* place) const;
  Values read_variable(const Op& op);
  Values read_member(const Op& op);
  Values instances(const Op& op);
  void store(const Values& bases, std::string_view name, const Values& values, bool shadows = false);

  Values builtin(std::string_view path);
  Values builtin_member(const Atom& base, std::string_view name, bool called);
  Values own_members(const Atom& object, std::string_view name, bool called, int depth);
  Values classes_of(const Atom& object, int depth = 0);
  void note_filling(const Atom& base, std::string_view name, Values values);
  void fill_arguments(const Origin* origin);
  void note_store(const Atom& base, std::string_view name, const Values& values, bool is_code);
  Cell& stray(Stray how, std::string_view name);
  void describe(const Builtin& row, const Values& targets, const Invocation& invocation);

  Values call_result(const Op& op);
  Values function_result(const Atom& callee, const Op& call, Origin::Way way);
  Values builtin_result(const Builtin& row, const Atom& callee, const Op& op, const Invocation& invocation);
  Values copy_result(const Builtin& row, const Op& op, const Invocation& invocation, const Values* produced);
  Values shared_result(const Values& results, const Values& sources);
  Values promised(const Op& op, const Values& values);
  Values awaited(const Values& values);
  const Origin* followed_by(const Origin* inner, const Origin& last);

  const Table& table_;
  std::unordered_set<std::string_view> methods_;   // the names of those that the program defines
  std::unordered_set<std::string_view> assigned_;  // the names of the members that it assigns
  bool has_mutable_text_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<Key, Cell, KeyHash> heap_{&memory_};
  std::pmr::unordered_map<Key, Place, KeyHash> places_{&memory_};
  std::pmr::unordered_set<Origin, KeyHash> origins_{&memory_};
  std::unordered_map<std::string_view, std::array<Cell, 4>> strays_;
  Definitions definitions_;
  std::set<std::string_view> extended_;  // the built-in types that have subclasses
  std::unordered_set<std::string> texts_;
  std::deque<const Function*> queue_;
  std::vector<bool> queued_;
  std::vector<const Op*> waiting_;  // for the end
  const Op* reader_ = nullptr;
  uint64_t clock_ = 0;
  int64_t work_ = 0;
  int fuel_ = kFuel;
  bool closed_ = false;
};

}  // namespace understudy::effects

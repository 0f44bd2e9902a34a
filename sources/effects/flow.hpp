// Works out what each operation of a program may evaluate to. A parameter stays a symbol, its Place, within its
// function, and each call puts its own arguments in for it, so one caller's values never reach another.
#pragma once

#include <map>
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
Atom placed(Atom atom, const Place* place);
// Whether `function` can name it.
bool is_visible(const Variable& variable, const Function& function);

class Flow {
 public:
  // `functions` is the whole program, each at its index.
  Flow(const Table& table, const std::vector<const Function*>& functions);

  const Table& table() const { return table_; }
  // Allows a fixed number of lookups more. Past them every member is Lost, so tangled code cannot take for ever.
  void refuel() { fuel_ = kFuel; }
  Invocation invocation(const Op& call);
  // The name that a Member or Store is for.
  std::string_view name_of(const Op& op);
  // Lost, or a value of unknown type, where nothing is known to be there. A getter is returned as itself.
  Values member(const Values& bases, std::string_view name, bool called = false);
  // Only what is known to be there.
  Values lookup(const Atom& base, std::string_view name, bool called = false, int depth = 0);
  Values setters(const Atom& base, std::string_view name);
  // What lies at `place` if its root holds `roots`.
  Values values_at(const Values& roots, const Place* place, bool called = false);
  // From the terms of the calls that they were returned through to those of the caller.
  Values translate(Values values, const Origin* origin);
  // What a built-in passes to its callbacks.
  Values elements(const Invocation& invocation);
  const Place* place_of(const Variable* root, const Place* parent = nullptr, std::string_view name = "");
  // The row for a member of a Builtin, or of an Object of a built-in type.
  const Builtin* row_of(const Atom& base, std::string_view name);
  std::string_view kept(std::string text) { return *texts_.insert(std::move(text)).first; }

 private:
  static constexpr int kFuel = 150;

  struct Key {
    const void *first, *second;
    std::string_view name;
    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    size_t operator()(const Key& key) const;
  };

  void solve();
  Values evaluate(const Op& op);
  const Values& read(Cell& cell);
  const Values& read(const Op* op);
  void write(Cell& cell, const Values& values);
  Cell& field(const Atom& object, std::string_view name);

  Values read_variable(const Op& op);
  Values read_member(const Op& op);
  Values instances(const Op& op);
  void store(const Values& bases, std::string_view name, const Values& values, bool shadows = false);

  Values builtin(std::string_view path);
  Values builtin_member(const Atom& base, std::string_view name, bool called);
  Values own_members(const Atom& object, std::string_view name, bool called, int depth);
  bool is_overridden(const Atom& object, std::string_view name, int depth = 0);

  Values call_result(const Op& op);
  Values function_result(const Atom& callee, const Op& call, Origin::Way way);
  Values builtin_result(const Builtin& row, const Atom& callee, const Op& op, const Invocation& invocation);
  Values promised(const Op& op, const Values& values);
  Values awaited(const Values& values);
  const Origin* followed_by(const Origin* inner, const Origin& last);

  const Table& table_;
  const std::vector<const Function*>& functions_;
  std::unordered_set<std::string_view> methods_;  // the names of those that the program defines
  std::unordered_map<Key, Cell, KeyHash> heap_;
  std::unordered_map<Key, Place, KeyHash> places_;
  std::map<std::tuple<const Function*, const Op*, Origin::Way, const Origin*>, Origin> origins_;
  std::unordered_set<std::string> texts_;
  std::deque<const Function*> queue_;
  std::vector<bool> queued_;
  const Function* reader_ = nullptr;
  int fuel_ = kFuel;
  bool closed_ = false;  // nothing more will turn up, so what is missing is unknown
};

}  // namespace understudy::effects

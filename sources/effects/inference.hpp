// Each function's effects, from its own operations and from those of all that it calls.
#pragma once

#include <set>

#include "sources/effects/flow.hpp"

namespace understudy::effects {

// What becomes of a callee's throws.
enum class Throws { Rise, Vanish, Escape };

struct Fact {
  enum class Kind {
    Effect,
    Pending,  // a call of something in a parameter, which each caller resolves
    Unknown,  // stands for all the unknown calls that the function reaches
    Trusted,  // stands for all the built-ins and declarations whose effects are taken on trust
  };

  Kind kind;
  Effect effect;                 // for the other kinds, its name says what is called
  const Place* place = nullptr;  // what is mutated or called
  std::string_view field;        // the member of `place` that is written, if it is known
  Throws throws = Throws::Rise;
  Invocation invocation;  // of a Pending call
  // It arises at `at`, from the fact `source` of `callee` if there is one.
  const Op* at = nullptr;
  const Function* callee = nullptr;
  size_t source = 0;
};

struct Summary {
  std::vector<Fact> facts;
  std::vector<std::pair<std::string, const Op*>> unknown;  // its own
  std::vector<std::pair<const Function*, const Op*>> callees;
  std::set<const Op*> throwing;  // operations from which an error leaves it
  bool is_called = false, guesses = false;
};

class Inference {
 public:
  // Calls and imports of the names in `cut` are left out.
  Inference(Flow& flow, const std::vector<const Function*>& functions, std::set<std::string, std::less<>> cut);

  const Summary& of(const Function& function) const { return states_[function.index].summary; }

 private:
  struct State {
    Summary summary;
    std::unordered_map<std::string, size_t> known;
    std::set<const Function*> callers;
    bool started = false, queued = false;
  };
  // One call, as it is being followed.
  struct Site {
    const Op* op;
    Throws throws = Throws::Rise;
    int depth = 0;
    bool passed = false;  // the callee was only handed over, so its arguments are not known

    Site deeper(Throws inner = Throws::Rise) const { return {op, std::max(throws, inner), depth + 1}; }
  };

  void visit(const Function& function);
  void visit(const Op& op);
  void visit_member(const Op& op);
  void visit_store(const Op& op);
  void declared_effects(const Function& function);
  void add(Fact fact, const Site& site);
  void add_effect(Effect effect, const Site& site);
  void add_unknown(const std::string& what, const Site& site);
  void mutate(const Values& targets, std::string_view field, const Site& site, const Fact& source = {});
  void raise(const Values& errors, const Site& site);
  std::vector<std::string> lineage(const Atom& type, int depth = 0);
  bool is_caught(const Effect& thrown, const Op& op);

  void invoke(const Invocation& invocation, const Site& site);
  void invoke_unknown(const Atom& callee, const Invocation& invocation, const Site& site);
  void invoke_function(const Atom& callee, const Invocation& invocation, const Site& site);
  void construct(const Atom& type, Invocation invocation, const Site& site);
  void take_facts(const Function& function, const Atom& callee, const Invocation& invocation, const Site& site);
  Values resolve(const Place* place, const Atom& callee, const Invocation& invocation, const Site& site,
                 bool called = false);
  void count_callbacks(const Invocation& invocation, const Site& site, const Function* callee = nullptr);

  void invoke_builtin(const Atom& callee, const Invocation& invocation, const Site& site);
  void run_callbacks(const Builtin& row, const Invocation& invocation, const Site& site);
  void apply(const std::vector<Allowance>& effects, std::string_view name, const Invocation& invocation,
             const Site& site);
  std::vector<std::string> scopes(const std::string& effect, const std::string& reference, std::string_view name,
                                  const Invocation& invocation);
  void read_whole(const Values& values, const Site& site);

  State& state_of(const Site& site) { return states_[site.op->function->index]; }

  Flow& flow_;
  std::set<std::string, std::less<>> cut_;
  std::vector<State> states_;
  std::deque<const Function*> queue_;
  int nesting_ = 0;
  int indirect_calls_ = 0;  // for the operation that is being visited
};

// "order.items".
std::string place_text(const Place* place);
// What the code calls it: "client.send".
std::string callee_text(const Op& op);

}  // namespace understudy::effects

// Each function's effects, from its own operations and from those of all that it calls.
#pragma once

#include <set>

#include "sources/effects/flow.hpp"

namespace understudy::effects {

// How the name of an unknown call starts if the code does not spell the call out.
inline constexpr std::string_view kImplicit = "an implicit call of ";

// What becomes of a callee's throws.
enum class Throws { Rise, Vanish, Escape };

// The methods that the language or a built-in may call on a value, though the code names none.
struct Hook {
  struct Method {
    std::string_view name;
    bool is_getter = false;
    bool is_fallback = false;  // it runs only if `member` is missing
    bool is_doubtful = false;  // it may not run, so an effect in it is unknown
  };

  std::string_view member;
  std::vector<Method> methods;  // only those that the program defines
  bool enters_elements = false, enters_members = false, grows = false;
  // Set once one of the methods, in any object, is seen to have an effect. Until then unknown values are harmless.
  std::string suspicion;
  std::vector<const Op*> waiting;
};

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
  Hook* hook = nullptr;   // what a Pending call runs on `place`, if it is implicit
  // It arises at `at`, from the fact `source` of `callee` if there is one.
  const Op* at = nullptr;
  const Function* callee = nullptr;
  size_t source = 0;
  uint64_t grown_at = 0;
};

struct Summary {
  std::vector<Fact> facts;
  std::set<std::pair<const Op*, std::string>> unknown;  // its own
  std::set<const Function*> callees;
  std::set<const Op*> throwing;                    // operations from which an error leaves it
  std::set<std::pair<const Op*, size_t>> sources;  // of its own effects but Mutate and Throw, with their facts
  bool is_called = false, guesses = false;
};

class Inference {
 public:
  // Calls and imports of the names in `cut` are left out.
  // Only the first `wanted` functions, and those that they may run, get summaries.
  Inference(Flow& flow, const std::vector<const Function*>& functions, size_t wanted,
            std::set<std::string, std::less<>> cut);

  const Summary& of(const Function& function) const { return states_[function.index].summary; }

 private:
  struct State {
    Summary summary;
    std::unordered_map<std::string, size_t> known;
    // The operations to visit again when it gains a fact, each with whether it is reached other than by a plain call.
    std::vector<std::pair<const Op*, bool>> callers;
    std::set<std::pair<const Op*, bool>> known_callers;
    bool started = false, has_unknown = false;
  };
  struct Progress {
    uint64_t visited_at = 0;  // the facts of its own callees up to then have been taken
    bool queued = false, anew = false;
  };
  // One call, as it is being followed.
  struct Site {
    const Op* op;
    Throws throws = Throws::Rise;
    int depth = 0;
    bool passed = false;  // the callee was only handed over, so its arguments are not known

    Site deeper(Throws inner = Throws::Rise) const { return {op, std::max(throws, inner), depth + 1}; }
  };

  enum class Use { Listed, Call, Read, Write };

  // Counts one step. Past a fixed number of them, what is left of the operation is unknown.
  bool is_spent(const Site& site);
  // Whether the operation that is being visited has had its share of work, over all its visits.
  bool is_exhausted() const { return flow_.work() > work_limit_; }
  void enqueue(const Op* op, bool anew);
  void depend_on(const Function& function, const Site& site, bool indirectly);
  void require(const Function* function);
  bool visit_required();
  void visit(const Function& function);
  void visit(const Op& op);
  void find_facts(const Op& op);
  void run_lambdas(const Values& values, const Op* argument, const Site& site);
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

  // `name` is a member's, or for Listed a list as under `implicit` in the table.
  Hook& hook_for(Use use, std::string_view name);
  void list_methods(Hook& hook, std::string_view words, Hook::Method how);
  void run_hook(Hook& hook, const Values& receivers, const std::vector<Values>& arguments, const Site& site,
                int depth = 0);
  // Whether the value may have methods besides those that were run.
  bool run_known(const Hook& hook, const Atom& receiver, const std::vector<Values>& arguments, const Site& site);
  void leave_open(Hook& hook, const Atom& receiver, const std::vector<Values>& arguments, const Site& site);
  void run_builtin_hooks(const Builtin& row, std::string_view name, const Invocation& invocation, const Site& site);
  void visit_implicit(const Op& op);
  bool is_harmless(const Function* function, std::string_view name) const;
  bool raise_suspicions();

  bool is_iterator(const Atom& atom) const;
  void drain(const Values& values, const Site& site);
  void match(const Values& patterns, const Site& site);
  void lend_cursors(const Function& callee, const Invocation& invocation, const Site& site);

  State& state_of(const Site& site) { return states_[site.op->function->index]; }

  Flow& flow_;
  std::set<std::string, std::less<>> cut_;
  std::vector<State> states_;
  std::vector<const Function*> required_;  // perhaps not visited yet
  std::deque<const Op*> queue_;
  std::unordered_map<const Op*, Progress> progress_;  // of those that were queued
  uint64_t clock_ = 0, taken_until_ = 0;
  std::array<std::unordered_map<std::string_view, Hook>, 4> hooks_;  // by Use
  std::set<const Function*> iterables_;                              // the methods that return an iterator
  int64_t work_limit_ = 0;
  int nesting_ = 0;
  int effort_ = 0;  // spent on callbacks and implicit calls, for the operation that is being visited
};

// Whether each caller of `function` can say what is there.
bool is_argument(const Place* place, const Function& function);
// "order.items".
std::string place_text(const Place* place);
// What the code calls it: "client.send".
std::string callee_text(const Op& op);

}  // namespace understudy::effects

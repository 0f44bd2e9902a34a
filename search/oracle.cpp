#include "search/oracle.hpp"

#include "bundles/error.hpp"

namespace understudy {

Sandboxed::Sandboxed(const Host& host, size_t jobs, std::optional<Seconds> timeout)
    : host(host), jobs_(jobs > 0 || host.is_per_call() ? jobs : 1), timeout_(timeout) {}

const Sessions& Sandboxed::sessions(bool coverage) {
  coverage = coverage && host.measures_coverage();
  Sessions& sessions = sessions_.at(coverage ? 1 : 0);
  if (sessions.empty()) {
    sessions = host.open(jobs_, UINT64_MAX, {Inputs::Invented, coverage, timeout_});
    set_deadline(deadline_);
  }
  return sessions;
}

void Sandboxed::will_cover(const std::vector<Example>& examples, const Translator& translator) {
  constexpr size_t kWorthProbing = 400;
  if (!host.measures_coverage() || covered_ >= kWorthProbing || (covered_ += examples.size()) < kWorthProbing) return;
  if (!sessions(true)[0]->unexplained.empty()) return;
  const std::vector<Example> some(examples.begin(), examples.begin() + std::min<size_t>(examples.size(), 16));
  prefer_probes(host, files_of(host, *sessions(true)[0]), some, translator, timeout_, sessions_[1]);
  set_deadline(deadline_);
}

void Sandboxed::set_deadline(Clock::time_point deadline) {
  deadline_ = deadline;
  for (const Sessions& sessions : sessions_) {
    for (const auto& session : sessions) session->deadline = deadline;
  }
}

Seconds patience_with(const Host& legacy) {
  return std::min(legacy.launch().timeout, Seconds(legacy.is_per_call() ? 3 : 1));
}

}  // namespace understudy

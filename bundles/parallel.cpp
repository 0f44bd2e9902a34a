#include "bundles/parallel.hpp"

#include <sched.h>

#include <atomic>
#include <future>
#include <vector>

namespace understudy {

size_t core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void in_parallel(size_t count, const std::function<void(size_t)>& work) {
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < count; ++i) others.push_back(std::async(std::launch::async, work, i));
  if (count > 0) work(0);
  for (std::future<void>& other : others) other.get();
}

void for_each_in_parallel(size_t items, size_t threads, const std::function<void(size_t, size_t)>& work) {
  std::atomic<size_t> next = 0;
  in_parallel(std::min(items, threads), [&](size_t thread) {
    for (size_t item = next++; item < items; item = next++) work(item, thread);
  });
}

}  // namespace understudy

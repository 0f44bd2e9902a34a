// Work on several threads.
#pragma once

#include <functional>

namespace understudy {

// The cores that this process may use.
size_t core_count();

// Runs work(0) to work(count - 1) at once, waits for all, and then throws the first exception, if any.
void in_parallel(size_t count, const std::function<void(size_t)>& work);

// Runs work(item, thread) for every item below `items`, on at most `threads` threads.
void for_each_in_parallel(size_t items, size_t threads, const std::function<void(size_t, size_t)>& work);

}  // namespace understudy

#include "reports/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

namespace understudy {
namespace {

using namespace std::chrono_literals;

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool is_terminal(int fd) { return isatty(fd) == 1 && variable("TERM") != "dumb"; }

void show(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

bool stdout_takes_colour() { return is_terminal(STDOUT_FILENO) && variable("NO_COLOR").empty(); }

void say(std::string_view line) { show(std::string(line) + "\n"); }

Progress::Progress(std::string label, uint64_t total)
    : label_(std::move(label)),
      total_(total),
      next_draw_(std::chrono::steady_clock::now() + 500ms),
      wanted_(total > 0 && is_terminal(STDERR_FILENO)) {}

Progress::~Progress() {
  if (drawn_) show("\r" + std::string(label_.size() + 40, ' ') + "\r");
}

void Progress::advance(uint64_t count) {
  if (!wanted_) return;
  const std::lock_guard lock(mutex_);
  done_ = std::min(done_ + count, total_);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + 100ms;
  drawn_ = true;
  show(fmt::format("\r{} [{:<30}] {:3}%", label_, std::string(done_ * 30 / total_, '='), done_ * 100 / total_));
}

}  // namespace understudy

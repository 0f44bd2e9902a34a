#include "record/invocations/tracee.hpp"

#include <sys/uio.h>

#include <climits>

#include "bundles/error.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

std::string proc_text(pid_t thread, std::string_view entry) try {
  return read_file(proc_path(thread, entry));
} catch (const Error&) {
  return "";
}

// From lines such as "PPid:\t12".
uint64_t number_after(const std::string& text, std::string_view label) {
  const size_t at = text.find(label);
  return at == std::string::npos ? 0 : std::strtoull(text.c_str() + at + label.size(), nullptr, 10);
}

}  // namespace

fs::path proc_path(pid_t thread, std::string_view entry) { return fmt::format("/proc/{}/{}", thread, entry); }

fs::path proc_link(pid_t thread, std::string_view entry) {
  std::error_code gone;
  return fs::read_symlink(proc_path(thread, entry), gone);
}

std::vector<std::string> proc_words(pid_t thread, std::string_view entry) {
  std::vector<std::string> words = split(proc_text(thread, entry), '\0');
  if (!words.empty()) words.pop_back();
  return words;
}

pid_t maker_of(pid_t thread) {
  const std::string status = proc_text(thread, "status");
  const auto process = static_cast<pid_t>(number_after(status, "\nTgid:"));
  return process != thread ? process : static_cast<pid_t>(number_after(status, "\nPPid:"));
}

uint64_t position_of_stdin(pid_t thread) { return number_after(proc_text(thread, "fdinfo/0"), "pos:"); }

std::string bytes_at(pid_t thread, uint64_t address, size_t count) {
  std::string bytes(count, '\0');
  const iovec here{bytes.data(), count};
  const iovec there{reinterpret_cast<void*>(address), count};  // NOLINT(performance-no-int-to-ptr)
  bytes.resize(std::max<ssize_t>(process_vm_readv(thread, &here, 1, &there, 1, 0), 0));
  return bytes;
}

std::string path_at(pid_t thread, uint64_t address) {
  // A read that runs into an unmapped page may fail whole, and no page is smaller than this.
  constexpr size_t kPage = 4096;
  std::string bytes = bytes_at(thread, address, kPage - address % kPage);
  if (bytes.find('\0') == std::string::npos) bytes += bytes_at(thread, address + bytes.size(), PATH_MAX);
  return bytes.substr(0, bytes.find('\0'));
}

}  // namespace understudy

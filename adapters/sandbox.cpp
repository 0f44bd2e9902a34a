#include "adapters/sandbox.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "adapters/confinement.hpp"
#include "bundles/error.hpp"
#include "bundles/parallel.hpp"

namespace understudy {
namespace {

struct Ruling {
  bool allowed;
  std::string denial;  // empty where runtimes try it by themselves, and do as well without
};

const Ruling kAllowed{true};
const Ruling kQuietlyRefused{false};

// One system call, which the process that made it is waiting in.
class Attempt {
 public:
  Attempt(const seccomp_notif& heard, const std::vector<fs::path>& writable, pid_t group)
      : pid_(static_cast<pid_t>(heard.pid)),
        number_(heard.data.nr),
        args_(heard.data.args),
        writable_(writable),
        group_(group) {}

  Ruling judge() const {
    for (const FileCall& call : file_calls()) {
      if (!is(call.name)) continue;
      const bool makes_folder = std::string_view(call.name).starts_with("mkdir");
      const Ruling first = on_file(call.first, makes_folder);
      return first.allowed && call.second.path != FileCall::kNone ? on_file(call.second, false) : first;
    }
    if (is("kill") || is("tgkill") || is("rt_sigqueueinfo")) return on_signal();
    if (is("sendmsg")) return read<msghdr>(args_[1]).msg_name == nullptr ? kAllowed : Ruling{false, "use the network"};
    if (is("connect")) {
      // The C library asks a name cache before it reads /etc/passwd.
      const auto address = read<sockaddr_un>(args_[1]);
      if (address.sun_family == AF_UNIX && std::string_view(address.sun_path, 100).starts_with("/var/run/nscd/"))
        return kQuietlyRefused;
    }
    return {false, "reach the network or another process"};
  }

 private:
  bool is(const char* name) const { return number_ == seccomp_syscall_resolve_name(name); }

  // As much of a T as is mapped there.
  template <typename T>
  T read(uint64_t address) const {
    T value{};
    const iovec local{&value, sizeof value};
    const size_t in_page = std::min<size_t>(sizeof value, 4096 - address % 4096);
    const auto* const start = reinterpret_cast<char*>(address);  // NOLINT(performance-no-int-to-ptr): another process's
    const std::array<iovec, 2> remote{
        {{const_cast<char*>(start), in_page}, {const_cast<char*>(start) + in_page, sizeof value - in_page}}};
    process_vm_readv(pid_, &local, 1, remote.data(), remote.size(), 0);
    return value;
  }

  Ruling on_file(FileCall::Name name, bool makes_folder) const {
    std::array<char, PATH_MAX> text{};
    if (name.path != FileCall::kNone && args_[name.path] != 0)
      text = read<std::array<char, PATH_MAX>>(args_[name.path]);
    text.back() = '\0';
    const std::string_view given = text.data();
    const int folder = name.folder == FileCall::kNone ? AT_FDCWD : static_cast<int>(args_[name.folder]);
    const bool own_stream = given == "/dev/stdout" || given == "/dev/stderr" || given.starts_with("/dev/fd/");
    if (own_stream) return kAllowed;
    std::error_code unresolved;
    const fs::path start = fs::read_symlink(
        folder == AT_FDCWD ? fmt::format("/proc/{}/cwd", pid_) : fmt::format("/proc/{}/fd/{}", pid_, folder),
        unresolved);
    const fs::path path = fs::weakly_canonical(given.empty() ? start : start / given, unresolved);
    const auto holds_it = [&](const fs::path& place) { return lies_within(path, place); };
    if (std::ranges::any_of(writable_, holds_it) || (makes_folder && fs::exists(path, unresolved))) return kAllowed;
    for (const char* habit : {"__pycache__", "hsperfdata_", "/dev/tty", "/coredump_filter"}) {
      if (path.native().find(habit) != std::string::npos) return kQuietlyRefused;
    }
    return {false, "change " + (path.empty() ? std::string(given) : shown(path))};
  }

  Ruling on_signal() const {
    const auto target = static_cast<pid_t>(args_[0]);
    const pid_t its_group = target > 0 ? getpgid(target) : target == 0 ? group_ : -target;
    const bool gone = target > 0 && its_group < 0;
    return its_group == group_ || gone ? kAllowed : Ruling{false, "signal another process"};
  }

  pid_t pid_;
  int number_;
  const __u64* args_;
  const std::vector<fs::path>& writable_;
  pid_t group_;
};

}  // namespace

std::optional<std::string> sandbox_fault() try {
  const Warden trial({}, [] { return 0; });
  return std::nullopt;
} catch (const Error& error) {
  return error.what();
}

Warden::Warden(const std::vector<fs::path>& writable, const std::function<pid_t()>& start) : writable_{"/dev/null"} {
  for (const fs::path& path : writable) writable_.push_back(fs::canonical(path));
  in_parallel(2, [&](size_t thread) {
    if (thread == 0) return;
    listener_ = confine_this_thread(writable_);
    group_ = start();
  });
}

void Warden::answer(bool hung_up) {
  if (hung_up) listener_ = Descriptor();
  seccomp_notif heard{};
  if (ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_RECV, &heard) != 0) return;
  const Ruling ruling = Attempt(heard, writable_, group_).judge();
  if (!denial && !ruling.denial.empty()) denial = ruling.denial;
  seccomp_notif_resp response{heard.id, 0, ruling.allowed ? 0 : -EACCES,
                              ruling.allowed ? uint32_t{SECCOMP_USER_NOTIF_FLAG_CONTINUE} : 0U};
  ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);
}

}  // namespace understudy

#include "adapters/confinement.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <memory>

#include "bundles/error.hpp"

namespace understudy {
namespace {

constexpr int kNone = FileCall::kNone;
constexpr FileCall::Name kPath{kNone, 0}, kSecondPath{kNone, 1}, kAt{0, 1}, kSecondAt{2, 3}, kOpenFile{0, kNone};

constexpr auto kFileCalls = std::to_array<FileCall>({
    {"open", kPath, {}, 1},
    {"openat", kAt, {}, 2},
    {"creat", kPath},
    {"truncate", kPath},
    {"mknod", kPath},
    {"mknodat", kAt},
    {"mkdir", kPath},
    {"mkdirat", kAt},
    {"rmdir", kPath},
    {"unlink", kPath},
    {"unlinkat", kAt},
    {"rename", kPath, kSecondPath},
    {"renameat", kAt, kSecondAt},
    {"renameat2", kAt, kSecondAt},
    {"link", kPath, kSecondPath},
    {"linkat", kAt, kSecondAt},
    {"symlink", kSecondPath},
    {"symlinkat", {1, 2}},
    // Landlock does not cover these, so the warden alone refuses them.
    {"chmod", kPath},
    {"fchmod", kOpenFile},
    {"fchmodat", kAt},
    {"chown", kPath},
    {"lchown", kPath},
    {"fchown", kOpenFile},
    {"fchownat", kAt},
    {"utime", kPath},
    {"utimes", kPath},
    {"futimesat", kAt},
    {"utimensat", kAt},
    {"setxattr", kPath},
    {"lsetxattr", kPath},
    {"fsetxattr", kOpenFile},
    {"removexattr", kPath},
    {"lremovexattr", kPath},
    {"fremovexattr", kOpenFile},
});

// Newer than Debian 12's headers.
constexpr uint64_t kLandlockTruncate = 1U << 14;
constexpr std::array kNewerFileCalls = {452, 463, 466, 469};  // fchmodat2, setxattrat, removexattrat, file_setattr

void require(bool worked, std::string_view what) {
  if (!worked) fail("{}: {}", what, std::strerror(errno));
}

void restrict_writing(const std::vector<fs::path>& writable) {
  const auto version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  require(version > 0, "Landlock (Linux 5.13 or later) is not available");
  const uint64_t to_files = LANDLOCK_ACCESS_FS_WRITE_FILE | (version >= 3 ? kLandlockTruncate : 0);
  const uint64_t to_folders = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - LANDLOCK_ACCESS_FS_REMOVE_DIR;  // every bit between
  const landlock_ruleset_attr handled{to_files | to_folders | (version >= 2 ? LANDLOCK_ACCESS_FS_REFER : 0)};
  const Descriptor rules(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  require(bool(rules), "Landlock refused its rules");
  for (const fs::path& path : writable) {
    const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
    const landlock_path_beneath_attr rule{fs::is_directory(path) ? handled.handled_access_fs : to_files, place.get()};
    require(place && syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0,
            path.string());
  }
  require(syscall(SYS_landlock_restrict_self, rules.get(), 0) == 0, "Landlock refused its rules");
}

// Root keeps only its power to get past permissions, which a checkout in a container may need to be read at all.
void drop_privileges() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> held{};
  require(syscall(SYS_capget, &header, held.data()) == 0, "capget");
  const uint32_t kept = held[0].permitted & (CAP_TO_MASK(CAP_DAC_OVERRIDE) | CAP_TO_MASK(CAP_DAC_READ_SEARCH));
  held = {{{kept, kept, 0}, {}}};
  require(syscall(SYS_capset, &header, held.data()) == 0, "capset");
}

std::vector<sock_filter> compiled_filter() {
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  const auto add = [&](uint32_t action, int number, std::vector<scmp_arg_cmp> tests = {}) {
    // A call that this processor does not have needs no rule.
    errno = number < 0 ? 0 : -seccomp_rule_add_array(filter.get(), action, number, tests.size(), tests.data());
    require(errno == 0, "seccomp refused a rule");
  };
  const auto named = seccomp_syscall_resolve_name;
  for (const FileCall& call : kFileCalls) {
    if (call.flags == kNone) add(SCMP_ACT_NOTIFY, named(call.name));
    for (const scmp_datum_t flag : {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC}) {
      if (call.flags != kNone)
        add(SCMP_ACT_NOTIFY, named(call.name), {{unsigned(call.flags), SCMP_CMP_MASKED_EQ, flag, flag}});
    }
  }
  for (const char* name : {"connect", "bind", "listen", "sendmsg", "sendmmsg", "kill", "tgkill", "rt_sigqueueinfo",
                           "shmget", "msgget", "semget", "mq_open", "mq_unlink"}) {
    add(SCMP_ACT_NOTIFY, named(name));
  }
  add(SCMP_ACT_NOTIFY, named("sendto"), {{4, SCMP_CMP_NE, 0, 0}});
  add(SCMP_ACT_ERRNO(EAFNOSUPPORT), named("socket"), {{0, SCMP_CMP_GT, AF_INET6, 0}});
  // Libraries fall back from these to calls that the warden can read.
  for (const char* name : {"openat2", "io_uring_setup", "pidfd_send_signal"}) add(SCMP_ACT_ERRNO(ENOSYS), named(name));
  for (const int number : kNewerFileCalls) add(SCMP_ACT_ERRNO(ENOSYS), number);

  // libseccomp keeps one listener for the whole process, and each group needs its own; so it only compiles the filter.
  const Descriptor compiled(memfd_create("filter", MFD_CLOEXEC));
  require(seccomp_export_bpf(filter.get(), compiled.get()) == 0, "seccomp could not compile its filter");
  std::vector<sock_filter> code(BPF_MAXINSNS);
  const ssize_t size = pread(compiled.get(), code.data(), code.size() * sizeof code[0], 0);
  require(size > 0, "seccomp could not compile its filter");
  code.resize(size / sizeof code[0]);
  return code;
}

Descriptor filter_calls() {
  // Once, since a `program:` is confined anew for each call.
  static std::vector<sock_filter> code = compiled_filter();
  const sock_fprog program{static_cast<unsigned short>(code.size()), code.data()};
  Descriptor listener(
      static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program)));
  require(bool(listener), "seccomp is not available");
  return listener;
}

}  // namespace

std::span<const FileCall> file_calls() { return kFileCalls; }

Descriptor confine_this_thread(const std::vector<fs::path>& writable) {
  require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "prctl");
  drop_privileges();
  restrict_writing(writable);
  return filter_calls();
}

}  // namespace understudy

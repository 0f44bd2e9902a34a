#include "record/invocations/effects.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/audit.h>
#include <seccomp.h>

#include <cstring>
#include <map>

#include "record/invocations/tracee.hpp"

namespace understudy {
namespace {

using Sort = FileUse::Sort;

// Those from Read on take bytes from a descriptor.
enum class Family {
  Other,
  Look,
  Open,
  OpenHow,
  Create,
  Remove,
  Rename,
  Link,
  Symlink,
  MakeFolder,
  Write,
  WriteVector,
  Read,
  ReadVector,
  Receive,
  Map,
  Pass
};

struct Signature {
  Family family = Family::Other;
  size_t first = 0;  // the argument that is its path or its source; before a path stands the folder's descriptor
};

// Numbers differ between architectures, and a 64-bit kernel runs 32-bit programs too.
Signature signature_of(const SystemCall& call) {
  using enum Family;
  static const std::map<std::string, Signature> by_name = {{"stat", {Look}},          {"lstat", {Look}},
                                                           {"stat64", {Look}},        {"lstat64", {Look}},
                                                           {"access", {Look}},        {"chdir", {Look}},
                                                           {"statx", {Look, 1}},      {"newfstatat", {Look, 1}},
                                                           {"fstatat64", {Look, 1}},  {"faccessat", {Look, 1}},
                                                           {"faccessat2", {Look, 1}}, {"open", {Open}},
                                                           {"openat", {Open, 1}},     {"openat2", {OpenHow, 1}},
                                                           {"creat", {Create}},       {"unlink", {Remove}},
                                                           {"unlinkat", {Remove, 1}}, {"rename", {Rename}},
                                                           {"renameat", {Rename, 1}}, {"renameat2", {Rename, 1}},
                                                           {"mkdir", {MakeFolder}},   {"mkdirat", {MakeFolder, 1}},
                                                           {"read", {Read}},          {"pread64", {Read}},
                                                           {"recvfrom", {Read}},      {"readv", {ReadVector}},
                                                           {"preadv", {ReadVector}},  {"preadv2", {ReadVector}},
                                                           {"recvmsg", {Receive}},    {"splice", {Pass}},
                                                           {"tee", {Pass}},           {"copy_file_range", {Pass}},
                                                           {"sendfile", {Pass, 1}},   {"sendfile64", {Pass, 1}},
                                                           {"mmap", {Map, 4}},        {"mmap2", {Map, 4}},
                                                           {"link", {Link}},          {"linkat", {Link, 1}},
                                                           {"symlink", {Symlink}},    {"symlinkat", {Symlink, 1}},
                                                           {"write", {Write}},        {"sendto", {Write}},
                                                           {"writev", {WriteVector}}};
  thread_local std::map<std::pair<uint32_t, uint64_t>, Signature> by_number;
  const auto [entry, is_new] = by_number.try_emplace({call.architecture, call.number});
  if (is_new) {
    char* name = seccomp_syscall_resolve_num_arch(call.architecture, static_cast<int>(call.number));
    if (const auto found = by_name.find(name ? name : ""); found != by_name.end()) entry->second = found->second;
    std::free(name);
  }
  return entry->second;
}

size_t word_size(const SystemCall& call) { return (call.architecture & __AUDIT_ARCH_64BIT) != 0 ? 8 : 4; }

// The pointer or size at `index` of a structure of them.
uint64_t word_at(const SystemCall& call, uint64_t address, size_t index) {
  const std::string bytes = bytes_at(call.thread, address + index * word_size(call), word_size(call));
  uint64_t wide = 0;
  uint32_t narrow = 0;
  std::memcpy(bytes.size() == sizeof narrow ? static_cast<void*>(&narrow) : &wide, bytes.data(), bytes.size());
  return wide + narrow;
}

Sort sort_of_open(uint64_t flags) {
  if ((flags & O_PATH) != 0) return Sort::Look;
  return (flags & (O_TRUNC | O_EXCL)) == O_TRUNC ? Sort::Overwrite
         : (flags & O_CREAT) != 0                ? Sort::ReadOrMake
                                                 : Sort::Read;
}

std::string gathered(const SystemCall& call, uint64_t vector, uint64_t pieces, uint64_t count) {
  std::string bytes;
  for (size_t i = 0; i < pieces && bytes.size() < count; ++i) {
    const uint64_t size = std::min(word_at(call, vector, 2 * i + 1), count - bytes.size());
    bytes += bytes_at(call.thread, word_at(call, vector, 2 * i), size);
  }
  return bytes;
}

}  // namespace

std::vector<FileUse> files_used(const SystemCall& call) {
  const Signature signature = signature_of(call);
  const size_t first = signature.first;
  std::vector<FileUse> uses;
  const auto add = [&](Sort sort, size_t argument) {
    const fs::path path = path_at(call.thread, call.args.at(argument));
    if (path.empty()) return;
    const int folder = first == 0 ? AT_FDCWD : static_cast<int>(call.args.at(argument - 1));
    const std::string entry = folder == AT_FDCWD ? "cwd" : fmt::format("fd/{}", folder);
    uses.push_back({sort, path.is_absolute() ? path : proc_link(call.thread, entry) / path, path.is_absolute()});
  };
  switch (signature.family) {
    case Family::Look: add(Sort::Look, first); break;
    case Family::Open: add(sort_of_open(call.args.at(first + 1)), first); break;
    case Family::OpenHow: add(sort_of_open(word_at(call, call.args[2], 0)), first); break;
    case Family::Create: add(Sort::Overwrite, first); break;
    case Family::Remove: add(Sort::Remove, first); break;
    case Family::MakeFolder: add(Sort::MakeFolder, first); break;
    case Family::Rename:
      add(Sort::Read, first);
      add(Sort::Overwrite, 2 * first + 1);
      break;
    case Family::Link:
      add(Sort::Read, first);
      add(Sort::ReadOrMake, 2 * first + 1);
      break;
    case Family::Symlink: add(Sort::ReadOrMake, first + 1); break;
    default: break;
  }
  return uses;
}

std::optional<int> source_of(const SystemCall& call) {
  const Signature signature = signature_of(call);
  if (signature.family < Family::Read) return std::nullopt;
  return static_cast<int>(call.args.at(signature.first));
}

std::optional<int> sink_of(const SystemCall& call) {
  const Family family = signature_of(call).family;
  return family == Family::Write || family == Family::WriteVector ? std::optional<int>(call.args[0]) : std::nullopt;
}

bool passes_bytes_on(const SystemCall& call) { return signature_of(call).family == Family::Pass; }

std::optional<std::string> bytes_moved(const SystemCall& call, uint64_t count) {
  const uint64_t address = call.args[1];
  switch (signature_of(call).family) {
    case Family::Write:
    case Family::Read: return bytes_at(call.thread, address, count);
    case Family::WriteVector:
    case Family::ReadVector: return gathered(call, address, call.args[2], count);
    case Family::Receive: return gathered(call, word_at(call, address, 2), word_at(call, address, 3), count);
    default: return count == 0 ? std::optional<std::string>("") : std::nullopt;
  }
}

}  // namespace understudy

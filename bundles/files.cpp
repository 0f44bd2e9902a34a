#include "bundles/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "bundles/cleanup.hpp"
#include "bundles/error.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr size_t kBlockBytes = size_t{128} << 10;

[[noreturn]] void fail_on(const fs::path& path, std::string_view action) {
  const std::string cause = std::strerror(errno);
  fail("{}: cannot {}: {}", shown(path), action, cause);
}

Descriptor open_to_read(const fs::path& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) fail_on(path, "read");
  return file;
}

void make_folder(const fs::path& folder) {
  std::error_code ignored;  // opening the file reports it
  fs::create_directories(folder, ignored);
}

Descriptor open_to_write(const fs::path& path, const fs::path& blamed) {
  const auto attempt = [&] { return Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)); };
  if (Descriptor file = attempt()) return file;
  make_folder(path.parent_path());
  Descriptor file = attempt();
  if (!file) fail_on(blamed, "write");
  return file;
}

// Returns how many bytes it added.
size_t read_more(const Descriptor& file, std::string& into, const fs::path& path) {
  const size_t size = into.size();
  into.resize(size + kBlockBytes);
  const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), into.data() + size, kBlockBytes));
  if (count < 0) fail_on(path, "read");
  into.resize(size + count);
  return count;
}

void write_all(const Descriptor& file, std::string_view bytes, const fs::path& path) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(file.get(), bytes.data(), bytes.size()));
    if (count < 0) fail_on(path, "write");
    bytes.remove_prefix(count);
  }
}

void drop_carriage_returns(std::string& block) {
  size_t kept = block.find("\r\n");
  if (kept == std::string::npos) return;
  for (size_t at = kept; at < block.size(); ++at) {
    if (block[at] != '\r' || block[at + 1] != '\n') block[kept++] = block[at];
  }
  block.resize(kept);
}

}  // namespace

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

std::string shown(const fs::path& path) {
  const fs::path relative = path.lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? path.string() : relative.string();
}

bool lies_within(const fs::path& path, const fs::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::string read_file(const fs::path& path) {
  const Descriptor file = open_to_read(path);
  std::string content;
  while (read_more(file, content, path) > 0) {
  }
  return content;
}

void write_file(const fs::path& path, std::string_view content) { write_all(open_to_write(path, path), content, path); }

AtomicFile::AtomicFile(const fs::path& path) : path_(fs::absolute(path)) {
  const bool special = fs::exists(path_) && !fs::is_regular_file(path_);
  if (!special && !path_.string().starts_with("/dev/")) {
    path_ = fs::weakly_canonical(path_);
    draft_ = fmt::format("{}.{}.tmp", path_.string(), getpid());
    remove_on_interrupt(draft_);
  }
  file_ = open_to_write(draft_.empty() ? path_ : draft_, path_);
}

AtomicFile::~AtomicFile() {
  if (!draft_.empty()) remove_now(draft_);
}

void AtomicFile::write(std::string_view bytes) { write_all(file_, bytes, path_); }

void AtomicFile::commit() {
  if (!draft_.empty() && rename(draft_.c_str(), path_.c_str()) != 0) fail_on(path_, "write");
}

void replace_file(const fs::path& path, std::string_view content) {
  AtomicFile file(path);
  file.write(content);
  file.commit();
}

Descriptor lock_folder(const fs::path& folder) {
  make_folder(folder);
  Descriptor lock = open_to_read(folder);
  flock(lock.get(), LOCK_EX);
  return lock;
}

LineReader::LineReader(fs::path path) : path_(std::move(path)), file_(open_to_read(path_)) {}

bool LineReader::next_block(std::string& block) {
  block.assign(rest_);
  first_line_ = next_line_;
  while (true) {
    const size_t before = block.size();
    if (read_more(file_, block, path_) == 0) {
      if (block.empty()) return false;
      unterminated_ = true;
      block += '\n';
    }
    if (block.find('\n', before) != std::string::npos) break;
    if (block.size() > kMaxLineBytes) {
      fail("{}:{}: the line is longer than {} MiB", shown(path_), first_line_, kMaxLineBytes >> 20);
    }
  }
  const size_t end = block.rfind('\n') + 1;
  rest_.assign(block, end);
  block.resize(end);
  if (first_line_ == 1) block = std::string(without_byte_order_mark(block));
  drop_carriage_returns(block);
  for (std::string_view lines = block; !lines.empty(); take_line(lines)) ++next_line_;
  return true;
}

void LineReader::rewind() {
  if (lseek(file_.get(), 0, SEEK_SET) < 0) fail_on(path_, "read twice");
  rest_.clear();
  first_line_ = next_line_ = 1;
}

}  // namespace understudy

// Reading and writing files. Every failure is an Error that names the file, and a file is replaced whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace understudy {

namespace fs = std::filesystem;

// The longest line of a corpus, a bundle, an --inputs file or a reply.
constexpr size_t kMaxLineBytes = size_t{64} << 20;

class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

// As messages name it: relative to the working directory if it lies below.
std::string shown(const fs::path& path);

// By their names alone. A folder lies within itself.
bool lies_within(const fs::path& path, const fs::path& folder);

std::string read_file(const fs::path& path);
// Makes the folders that lead to it.
void write_file(const fs::path& path, std::string_view content);

// Writes beside `path`, and takes its place on `commit`. A device or a pipe is written to directly.
class AtomicFile {
 public:
  explicit AtomicFile(const fs::path& path);
  AtomicFile(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  fs::path path_, draft_;
  Descriptor file_;
};

void replace_file(const fs::path& path, std::string_view content);

// Holds off other understudy processes that lock the same folder, for a read-change-write of a file in it.
Descriptor lock_folder(const fs::path& folder);

// Streams a text file in blocks of whole lines, without any byte-order mark, and with CRLF read as LF.
class LineReader {
 public:
  explicit LineReader(fs::path path);

  // Every line in `block` ends with a newline, the file's last one too. False at the end.
  bool next_block(std::string& block);
  // The numbers of the first line of the last block, and of the line after that block.
  uint64_t first_line() const { return first_line_; }
  uint64_t next_line() const { return next_line_; }
  // Whether the file ended in the middle of a line; known once the last block is read.
  bool unterminated() const { return unterminated_; }
  void rewind();
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Descriptor file_;
  std::string rest_;
  uint64_t first_line_ = 1, next_line_ = 1;
  bool unterminated_ = false;
};

// Takes the first line off `text`, and returns it without its newline.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace understudy

// Follows one invocation of a `program:` legacy, and collects its inputs in a form that replays in a fresh folder.
#pragma once

#include <array>
#include <map>
#include <set>

#include "record/invocations/effects.hpp"
#include "record/invocations/recognizer.hpp"

namespace understudy {

// What an invocation wrote to where its stdout led, as a count of each byte: stderr may lead there too, in any order.
struct Printed {
  std::array<uint32_t, 256> counts{};
  bool with_errors = false;

  void add(std::string_view bytes);
  // Whether a run with this output could have written just that.
  bool fits(std::string_view output, std::string_view errors) const;
  bool operator==(const Printed&) const = default;
};

struct Invocation {
  Value input;                     // {argv, stdin, files}
  std::optional<int> status;       // unless a signal killed it
  std::string fault;               // why it cannot be replayed; else empty
  std::optional<Printed> printed;  // unless it could not be seen
};

class Capture final : public Follower {
 public:
  // `process` has just started. `deliver` is called when it ends.
  Capture(pid_t process, std::vector<std::string> argv, const Recognizer& legacy,
          std::function<void(Invocation)> deliver);

  void before(const SystemCall& call) override;
  void succeeded(const SystemCall& call, uint64_t result) override;
  void ended(std::optional<int> status) override;

 private:
  // A path within a word of argv.
  struct Operand {
    size_t word, start;
    fs::path path;
    bool portable;  // as spelt, it leads to the same place in any folder
    bool used;
  };
  struct File {
    std::optional<std::string> content;  // as the invocation found it
    bool read = false;
    bool probed = false;  // it was looked at or listed
    bool filler = false;  // that is all, and `content` stands in for its own
  };
  using Inode = std::pair<uint64_t, uint64_t>;

  void add_operand(pid_t process, size_t word, size_t start);
  void give_name(pid_t process, Operand& operand);
  fs::path settled(const fs::path& path) const;
  std::optional<fs::path> name_of(const fs::path& path) const;
  void note(const FileUse& use);
  File& found(const fs::path& path, const fs::path& name);
  void probe(const fs::path& path, bool sized);
  void list(const fs::path& folder);
  bool holds_its_code(const fs::path& folder) const;
  void note_output(const SystemCall& call, uint64_t count);
  void need_folder(const fs::path& path);
  std::optional<std::string> content_of(const fs::path& file, uint64_t from);
  static std::optional<Inode> inode_of(const fs::path& path);
  static std::optional<Inode> source_inode(const SystemCall& call);
  Record input_files();

  std::vector<std::string> argv_;
  const Recognizer& legacy_;
  std::function<void(Invocation)> deliver_;  // empty once it has ended
  fs::path folder_;
  std::vector<Operand> operands_;
  std::map<fs::path, fs::path> outside_;  // what argv names outside the folder, with its name inside
  std::map<fs::path, File> files_;
  std::set<fs::path> folders_needed_, folders_made_;
  // What cannot be read twice is copied as the invocation reads it.
  std::map<Inode, std::string*> streams_;
  std::string stdin_;
  std::optional<Inode> stdin_file_;  // until it is read
  uint64_t stdin_start_;
  std::optional<Inode> stdout_;
  std::optional<Printed> printed_;
  std::string fault_;
};

}  // namespace understudy

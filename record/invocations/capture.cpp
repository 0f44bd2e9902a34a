#include "record/invocations/capture.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "record/invocations/tracee.hpp"

namespace understudy {
namespace {

using Sort = FileUse::Sort;
using Type = fs::file_type;

constexpr uint64_t kLargestInput = kMaxLineBytes / 2;
constexpr std::string_view kTooLarge = "they read more than 32 MiB from one source";

std::string filler_of(uint64_t size) { return std::string(std::min<uint64_t>(size, 1 << 20), '.'); }

Type type_of(const fs::path& path) {
  std::error_code unreadable;
  return fs::status(path, unreadable).type();
}

// A shell's <(...) is such a path.
std::optional<std::string> descriptor_in(const fs::path& path) {
  const bool named = path.parent_path() == "/dev/fd" || path.parent_path() == "/proc/self/fd";
  const bool standard = path.filename().string().size() == 1 && path.filename() <= "2";
  return named && !standard ? std::optional("fd/" + path.filename().string()) : std::nullopt;
}

bool is_of_kernel(const fs::path& path) {
  return (lies_within(path, "/dev") && !lies_within(path, "/dev/shm")) || lies_within(path, "/proc") ||
         lies_within(path, "/sys");
}

// Every program reads from these, whatever its arguments say.
bool holds_the_system(const fs::path& path) {
  constexpr std::array kFolders = {"/", "/etc", "/opt", "/usr", "/usr/bin", "/usr/lib", "/usr/local", "/usr/share"};
  return std::ranges::count(kFolders, path.native()) > 0;
}

}  // namespace

void Printed::add(std::string_view bytes) {
  for (const unsigned char byte : bytes) ++counts.at(byte);
}

// A complaint often names the program as it was called, so of those only that there were some counts.
bool Printed::fits(std::string_view output, std::string_view errors) const {
  Printed again;
  again.add(output);
  return with_errors && !errors.empty() ? std::ranges::equal(again.counts, counts, std::less_equal())
                                        : again.counts == counts;
}

Capture::Capture(pid_t process, std::vector<std::string> argv, const Recognizer& legacy,
                 std::function<void(Invocation)> deliver)
    : argv_(std::move(argv)),
      legacy_(legacy),
      deliver_(std::move(deliver)),
      folder_(proc_link(process, "cwd")),
      stdin_start_(position_of_stdin(process)) {
  const fs::path input = proc_path(process, "fd/0");
  if (type_of(input) == Type::regular) {
    stdin_file_ = inode_of(input);
  } else if (const std::optional<Inode> inode = inode_of(input)) {
    streams_[*inode] = &stdin_;
  }
  stdout_ = inode_of(proc_path(process, "fd/1"));
  if (stdout_ && stdout_ != inode_of("/dev/null"))
    printed_ = Printed{{}, stdout_ == inode_of(proc_path(process, "fd/2"))};
  for (size_t i = 0; i < argv_.size(); ++i) {
    const std::string& word = argv_[i];
    const size_t equals = word.find('=');
    const bool valued = equals < word.find('/') && type_of(folder_ / word) == Type::not_found;
    add_operand(process, i, valued ? equals + 1 : word.starts_with('-') && !word.starts_with("--") ? 2 : 0);
  }
  // So that a folder has its name before what lies in it.
  std::ranges::stable_sort(operands_, {}, [](const Operand& operand) { return operand.path.native().size(); });
  for (Operand& operand : operands_) give_name(process, operand);
}

void Capture::add_operand(pid_t process, size_t word, size_t start) {
  if (start >= argv_[word].size()) return;
  const fs::path spelt = argv_[word].substr(start);
  const bool portable = spelt.is_relative() && std::ranges::count(spelt, "..") == 0;
  const std::optional<std::string> descriptor = descriptor_in(spelt);
  const fs::path path = descriptor ? proc_path(process, *descriptor) : settled(folder_ / spelt);
  if (!descriptor && (is_of_kernel(path) || holds_the_system(path) || type_of(path) == Type::none)) return;
  operands_.push_back({word, start, path, portable, lies_within(path, folder_)});
}

void Capture::give_name(pid_t process, Operand& operand) {
  const fs::path& path = operand.path;
  if (!name_of(path)) {
    const std::string last = (lies_within(path, proc_path(process, "fd")) ? "fd-" : "") + path.filename().string();
    const auto taken = [&](const fs::path& name) {
      const auto clashes = [&](const auto& other) {
        return lies_within(other.second, name) || lies_within(name, other.second);
      };
      const auto is_operand = [&](const Operand& other) { return lies_within(other.path, folder_ / *name.begin()); };
      const bool is_other = type_of(folder_ / name) != Type::not_found;
      return is_other || std::ranges::any_of(outside_, clashes) || std::ranges::any_of(operands_, is_operand);
    };
    fs::path name = last.starts_with('-') ? "_" + last : last;
    for (int i = 2; !operand.portable && taken(name); ++i) name = fs::path(std::to_string(i)) / last;
    outside_[path] = operand.portable ? path.lexically_relative(folder_) : name;
  }
  const fs::path name = name_of(path).value_or("");
  const Type type = type_of(path);
  operand.used = operand.used || type == Type::regular || type == Type::fifo;
  if (type == Type::regular) found(path, name);
  if (const std::optional<Inode> inode = inode_of(path); inode && type == Type::fifo) {
    streams_[*inode] = &files_[name].content.emplace();
  }
}

// One spelling for each place. Links within the folder stay, since a fresh one gets what they lead to.
fs::path Capture::settled(const fs::path& path) const {
  fs::path normal = path.lexically_normal();
  if (!normal.has_filename()) normal = normal.parent_path();
  if (lies_within(normal, folder_) || is_of_kernel(normal)) return normal;
  std::error_code unreadable;
  const bool is_folder = type_of(normal) == Type::directory;
  const fs::path real = fs::weakly_canonical(is_folder ? normal : normal.parent_path(), unreadable);
  return unreadable ? normal : is_folder ? real : real / normal.filename();
}

std::optional<fs::path> Capture::name_of(const fs::path& path) const {
  // Below the root lies the whole system.
  if (folder_.has_relative_path() && lies_within(path, folder_)) return path.lexically_relative(folder_);
  for (const auto& [place, name] : outside_) {
    if (lies_within(path, place)) return path == place ? name : name / path.lexically_relative(place);
  }
  return std::nullopt;
}

std::optional<Capture::Inode> Capture::inode_of(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? std::optional<Inode>({status.st_dev, status.st_ino}) : std::nullopt;
}

std::optional<Capture::Inode> Capture::source_inode(const SystemCall& call) {
  const std::optional<int> source = source_of(call);
  return source ? inode_of(proc_path(call.thread, fmt::format("fd/{}", *source))) : std::nullopt;
}

std::optional<std::string> Capture::content_of(const fs::path& file, uint64_t from) try {
  std::error_code gone;
  if (const uint64_t size = fs::file_size(file, gone); !gone && size > kLargestInput) {
    fault_ = kTooLarge;
    return std::nullopt;
  }
  return read_file(file).erase(0, from);
} catch (const Error&) {
  return std::nullopt;  // nor could the legacy read it
}

Capture::File& Capture::found(const fs::path& path, const fs::path& name) {
  const auto [entry, is_new] = files_.try_emplace(name);
  const auto is_made = [&](const fs::path& folder) { return lies_within(path, folder); };
  const bool unread = std::exchange(entry->second.filler, false) || is_new;
  if (unread && type_of(path) == Type::regular && std::ranges::none_of(folders_made_, is_made)) {
    entry->second.content = content_of(path, 0);
  }
  return entry->second;
}

// Only that the file is there, and its size, can have mattered. So what it holds stays out of the corpus.
void Capture::probe(const fs::path& path, bool sized) {
  const std::optional<fs::path> name = name_of(path);
  const auto is_made = [&](const fs::path& folder) { return lies_within(path, folder); };
  if (!name || *name->begin() == ".understudy" || std::ranges::any_of(folders_made_, is_made)) return;
  need_folder(path);
  if (type_of(path) != Type::regular || legacy_.owns(path, false)) return;
  const auto [entry, is_new] = files_.try_emplace(*name);
  File& file = entry->second;
  file.probed = true;
  file.filler = file.filler || is_new;
  std::error_code gone;
  const uint64_t size = sized ? fs::file_size(path, gone) : 0;
  if (is_new || (file.filler && sized)) file.content = filler_of(gone ? 0 : size);
}

void Capture::list(const fs::path& folder) {
  probe(folder, false);
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) probe(entry, false);
}

// Runtimes search such folders, by their absolute paths.
bool Capture::holds_its_code(const fs::path& folder) const {
  std::error_code unreadable;
  return std::ranges::any_of(fs::directory_iterator(folder, unreadable),
                             [&](const fs::directory_entry& entry) { return legacy_.owns(entry, true); });
}

void Capture::need_folder(const fs::path& path) {
  const std::optional<fs::path> name = name_of(path);
  if (name && type_of(path) == Type::directory && !folders_made_.contains(path)) folders_needed_.insert(*name);
}

void Capture::note(const FileUse& use) {
  const fs::path path = settled(use.path);
  const std::optional<fs::path> name = name_of(path);
  if (!name) return;
  for (Operand& operand : operands_) {
    if (!lies_within(path, operand.path) || (lies_within(path, folder_) && !lies_within(operand.path, folder_)))
      continue;
    operand.used = true;
    need_folder(operand.path);
  }
  const Type type = type_of(path);
  const bool is_new = type == Type::not_found;
  if (use.sort == Sort::MakeFolder && is_new) folders_made_.insert(path);
  if (!files_.contains(*name) && legacy_.owns(path, use.spelt_absolute)) return;
  if (type == Type::directory && !(use.spelt_absolute && holds_its_code(path)))
    use.sort == Sort::Read ? list(path) : probe(path, false);
  if (use.sort == Sort::Look) return type == Type::regular ? probe(path, true) : void();
  if (use.sort != Sort::Read) need_folder(path.parent_path());
  if (use.sort == Sort::Overwrite || (use.sort == Sort::ReadOrMake && is_new)) {
    // As an input, the output of an earlier run would hide that this one writes it.
    File& file = files_[*name];
    file.filler = false;
    if (file.read || !file.content || type == Type::fifo) return;
    file.content = file.probed ? std::optional(filler_of(file.content->size())) : std::nullopt;
    file.read = file.probed;
  } else if (use.sort != Sort::MakeFolder) {
    File& file = found(path, *name);
    file.read = file.read || use.sort != Sort::Remove;
  }
}

void Capture::before(const SystemCall& call) {
  if (!deliver_) return;
  for (const FileUse& use : files_used(call)) note(use);
  if (!stdin_file_ || source_inode(call) != stdin_file_) return;
  const fs::path source = proc_path(call.thread, fmt::format("fd/{}", source_of(call).value_or(0)));
  stdin_ = content_of(source, stdin_start_).value_or("");
  stdin_file_.reset();
}

void Capture::note_output(const SystemCall& call, uint64_t count) {
  if (passes_bytes_on(call)) return printed_.reset();
  const std::optional<int> sink = sink_of(call);
  if (sink && inode_of(proc_path(call.thread, fmt::format("fd/{}", *sink))) == stdout_)
    printed_->add(bytes_moved(call, count).value_or(""));
}

void Capture::succeeded(const SystemCall& call, uint64_t result) {
  if (printed_ && result > 0) note_output(call, result);
  const std::optional<Inode> inode = deliver_ && !streams_.empty() ? source_inode(call) : std::nullopt;
  const auto stream = inode ? streams_.find(*inode) : streams_.end();
  if (stream == streams_.end()) return;
  const std::optional<std::string> bytes = bytes_moved(call, result);
  if (!bytes) {
    fault_ = "they passed a pipe's bytes on without reading them";
  } else if (stream->second->size() + bytes->size() > kLargestInput) {
    fault_ = kTooLarge;
  } else {
    *stream->second += *bytes;
  }
}

Record Capture::input_files() {
  // An example holds files only, so an empty one stands for a folder that must be there.
  for (auto folder = folders_needed_.rbegin(); folder != folders_needed_.rend(); ++folder) {
    const auto fills = [&](const auto& file) { return file.second.content && lies_within(file.first, *folder); };
    if (*folder != "." && std::ranges::none_of(files_, fills)) files_[*folder / ".keep"].content = "";
  }
  Record files;
  for (auto& [name, file] : files_) {
    if (!file.content) continue;
    if (!is_utf8(name.native())) fault_ = "they read a file whose name is not UTF-8";
    files.push_back({name, Value::from_bytes(std::move(*file.content))});
  }
  return files;
}

void Capture::ended(std::optional<int> status) {
  for (const Operand& operand : operands_) {
    if (operand.portable || !operand.used) continue;
    printed_.reset();  // it may print the name
    std::string& word = argv_[operand.word];
    word =
        word.substr(0, operand.start) + name_of(operand.path).value_or("").string() + (word.ends_with('/') ? "/" : "");
  }
  List argv;
  for (std::string& word : argv_) argv.push_back(Value::from_bytes(std::move(word)));
  Record input{{"argv", std::move(argv)}, {"stdin", Value::from_bytes(std::move(stdin_))}, {"files", input_files()}};
  std::exchange(deliver_, {})({std::move(input), status, fault_, printed_});
}

}  // namespace understudy

#include "adapters/per_call.hpp"

#include <algorithm>
#include <atomic>

#include "bundles/error.hpp"
#include "bundles/example.hpp"
#include "bundles/json.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

using Files = std::map<std::string, std::string>;

std::nullopt_t failed(const Finished& finished, Failure& failure) {
  const size_t kept = std::min<size_t>(finished.errors.size(), 2048);
  failure = {finished.end == Finished::End::TimedOut ? Fate::Hung
             : finished.end == Finished::End::Denied ? Fate::Denied
                                                     : Fate::Crashed,
             finished.description, finished.errors.substr(finished.errors.size() - kept)};
  return std::nullopt;
}

const std::string& bytes_of(const Value& value, std::string_view what) {
  const Value& inner = value.is(Tag::Bytes) ? value.payload() : unwrapped(value);
  if (!inner.is(Kind::String)) fail("{} of a `program:` must be text or $bytes, not {}", what, type_name(value));
  return inner.string();
}

struct Invocation {
  std::vector<std::string> argv;
  std::string input;
  Files files;
};

Invocation read_invocation(std::string_view request) {
  Record members = parse_members(request);
  const Call call = take_call(members);
  if (call.op != "run" || call.args.size() != 1 || !call.args[0].is(Kind::Record)) {
    fail(
        R"(a `program:` has the one operation {{"op": "run", "args": [{{"argv": [...], "stdin": "...", "files": {{...}}}}]}})");
  }
  Invocation invocation;
  for (const auto& [key, value] : call.args[0].record()) {
    if (key == "stdin") {
      invocation.input = bytes_of(value, key);
    } else if (key == "argv" && value.is(Kind::List)) {
      for (const Value& word : value.list()) invocation.argv.push_back(bytes_of(word, "each of argv"));
    } else if (key == "files" && value.is(Kind::Record)) {
      for (const auto& [name, content] : value.record()) {
        const fs::path path = fs::path(name).lexically_normal();
        if (!path.has_filename() || path.is_absolute() || *path.begin() == "..") {
          fail("the file \"{}\" of a `program:` must lie inside its folder", name);
        }
        invocation.files[path] = bytes_of(content, "a file");
      }
    } else {
      fail("a `program:` takes argv (a list), stdin (text) and files (a record), not \"{}\" ({})", key,
           type_name(value));
    }
  }
  return invocation;
}

// Those that it made or changed, and null for those that it removed.
Record files_left(const fs::path& folder, Files given) {
  Record left;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().lexically_relative(folder);
    const auto before = given.extract(name);
    if (entry.is_symlink()) {
      left.push_back({name, Record{{"link", fs::read_symlink(entry).string()}}});
    } else if (entry.is_regular_file() && entry.file_size() > kMaxLineBytes / 2) {
      left.push_back({name, {Tag::Opaque, fmt::format("a file of more than {} MiB", kMaxLineBytes >> 21)}});
    } else if (entry.is_regular_file()) {
      std::string content = read_file(entry);
      if (!before || before.mapped() != content) left.push_back({name, Value::from_bytes(std::move(content))});
    }
  }
  for (const auto& [name, content] : given) left.push_back({name, {}});
  std::ranges::sort(left, {}, &Member::key);
  return left;
}

}  // namespace

Answer command_answer(Command command, Seconds timeout) {
  return [command = std::move(command), timeout](std::string_view request,
                                                 Failure& failure) -> std::optional<std::string> {
    Finished finished = run_to_end(command, fmt::format("{{\"id\":1,{}}}\n", request), timeout);
    if (finished.end != Finished::End::Exited) return failed(finished, failure);
    // These are how a shell says that it could not run a command.
    if (command.words[0] == "sh" && (finished.code == 126 || finished.code == 127) && finished.output.empty())
      fail("`{}` did not start: {}", command.words.back(), trimmed(finished.errors));
    try {
      std::string members = reply_members(finished.output, 1, false);
      // A command may well report an error with its status too.
      if (finished.succeeded() || find(parse_members(members), "error")) return members;
    } catch (const Error& error) {
      finished.description += finished.output.empty() ? " without a reply" : fmt::format(" and {}", error.what());
    }
    return failed(finished, failure);
  };
}

Answer command_line_answer(Command command, Seconds timeout, const fs::path& scratch) {
  return [command = std::move(command), timeout, scratch](std::string_view request,
                                                          Failure& failure) -> std::optional<std::string> {
    static std::atomic<uint64_t> runs = 0;
    Invocation invocation = read_invocation(request);
    Command run = command;
    run.folder = scratch / fmt::format("run-{}", ++runs);
    run.variables["PWD"] = run.folder;
    run.words.insert(run.words.end(), invocation.argv.begin(), invocation.argv.end());
    fs::create_directories(run.folder);
    for (const auto& [name, content] : invocation.files) write_file(run.folder / name, content);
    Finished finished = run_to_end(run, std::move(invocation.input), timeout);
    Record files = fs::exists(run.folder) ? files_left(run.folder, std::move(invocation.files)) : Record();
    std::error_code ignored;  // the scratch folder goes in the end anyway
    fs::remove_all(run.folder, ignored);
    if (finished.end != Finished::End::Exited) return failed(finished, failure);
    std::string members;
    write_member(members, "return",
                 Record{{"stdout", Value::from_bytes(std::move(finished.output))},
                        {"stderr", Value::from_bytes(std::move(finished.errors))},
                        {"exit", finished.code},
                        {"files", std::move(files)}});
    return members;
  };
}

}  // namespace understudy

#include "bundles/bundle.hpp"

#include "bundles/json_scan.hpp"
#include "bundles/text.hpp"
#include "bundles/yaml.hpp"

namespace understudy {
namespace {

constexpr std::string_view kChecksumKey = "checksum:";
constexpr std::string_view kRestore = "restore it from version control, or run `understudy synthesize` again";

LineReader open_bundle(const fs::path& path) {
  if (!fs::exists(path)) fail("{}: no such bundle; run `understudy record`, then `understudy synthesize`", shown(path));
  return LineReader(path);
}

}  // namespace

BundleReader::BundleReader(const fs::path& path) : lines_(open_bundle(path)) {
  const std::string file = shown(path);
  Sha256 sum;
  std::string head;
  bool ended = false;
  uint64_t number = 0;
  uint64_t stray = 0;
  for (std::string block; lines_.next_block(block);) {
    size_t summed = ended ? 0 : block.size();
    for (std::string_view rest = block; !rest.empty();) {
      const std::string_view line = take_line(rest);
      ++number;
      if (line.starts_with("<<<<<<<")) fail("{}:{}: the bundle has a merge conflict; {}", file, number, kRestore);
      if (ended) {
        if (!trimmed(line).empty()) fail("{}:{}: there is text after the checksum; {}", file, number, kRestore);
      } else if (line.starts_with(kChecksumKey)) {
        const std::string_view stated = trimmed(line.substr(kChecksumKey.size()));
        checksum_ = stated.starts_with('"') ? inside(stated) : stated;
        summed = line.data() - block.data();
        ended = true;
      } else if (first_example_ != 0) {
        ++example_count_;
        if (is_explored(line)) ++explored_count_;
        if (!line.starts_with("- {") && stray == 0) stray = number;
      } else if (line == "examples:") {
        first_example_ = number + 1;
      } else if (head.append(line).append("\n").size() > kMaxLineBytes) {
        fail("{}: not a bundle: no examples follow its first {} MiB", file, kMaxLineBytes >> 20);
      }
    }
    sum.add(std::string_view(block).substr(0, summed));
  }
  if (!ended) fail("{}:{}: the checksum is missing, so the bundle is cut short; {}", file, number, kRestore);
  if (sum.finish() != checksum_) fail("{}: the checksum does not match, so the bundle was edited; {}", file, kRestore);
  head_ = read_head(YamlNode::parse(head, file));
  if (stray != 0) fail("{}:{}: not an example; {}", file, stray, kRestore);
  rewind();
}

void BundleReader::rewind() { lines_.rewind(); }

bool BundleReader::next_block(std::string& block) {
  const uint64_t end = first_example_ + example_count_;
  while (lines_.next_block(block) && lines_.first_line() < end) {
    if (lines_.first_line() >= first_example_ && lines_.next_line() <= end) return true;
    std::string examples;
    uint64_t number = lines_.first_line();
    for (std::string_view rest = block; !rest.empty(); ++number) {
      const std::string_view line = take_line(rest);
      if (number >= first_example_ && number < end) examples.append(line).append("\n");
    }
    block = std::move(examples);
    if (!block.empty()) return true;
  }
  if (lines_.next_line() < end) fail("{}: the bundle changed while it was read", shown(lines_.path()));
  return false;
}

BundleWriter::BundleWriter(const fs::path& path, const Head& head)
    : file_(path),
      pending_("# Written by `understudy synthesize`. Any edit breaks the checksum.\n" + to_yaml(to_record(head)) +
               "examples:\n") {}

void BundleWriter::add(std::string_view example) {
  pending_.append("- ").append(example) += '\n';
  if (pending_.size() > (size_t{256} << 10)) flush();
}

void BundleWriter::flush() {
  sum_.add(pending_);
  file_.write(pending_);
  pending_.clear();
}

std::string BundleWriter::finish() {
  flush();
  std::string checksum = sum_.finish();
  file_.write(fmt::format("{} \"{}\"\n", kChecksumKey, checksum));
  file_.commit();
  return checksum;
}

}  // namespace understudy

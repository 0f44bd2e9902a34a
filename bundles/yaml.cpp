#include "bundles/yaml.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr size_t kMaxDepth = 400;
// Aliases may make a document this much larger than its text.
constexpr size_t kAliasAllowance = 1'000'000;

std::optional<bool> as_boolean(const std::string& text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

bool needs_quotes(const std::string& text) {
  const auto safe = [](unsigned char c) { return c < 128 && (std::isalnum(c) || c == '_' || c == '.' || c == '/'); };
  if (text.empty() || !std::ranges::all_of(text, safe) || !std::isalpha(text[0])) return true;
  return text.size() == 1 || as_boolean(text) || lower_case(text) == "null";
}

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::string_view kNotASpace = "a non-breaking space (U+00A0) is no space to YAML; type an ordinary one";

// Text copied from a web page has them where YAML needs a space: in the indent, and after a colon or a dash.
void reject_no_break_space(std::string_view text, const std::string& file) {
  for (size_t at = 0; (at = text.find(kNoBreakSpace, at)) != text.npos; ++at) {
    const std::string_view before = text.substr(0, at);
    if (at > 0 && std::string_view(":-, \n").find(before.back()) == before.npos) continue;
    fail("{}:{}:{}: {}", file, std::ranges::count(before, '\n') + 1, at - before.rfind('\n'), kNotASpace);
  }
}

// At a comma outside any bracket, yaml-cpp starts one empty document after another, until memory runs out.
class StrayCommaCheck final : public YAML::EventHandler {
 public:
  static void run(std::string_view text) {
    std::istringstream stream{std::string(text)};
    StrayCommaCheck check;
    for (YAML::Parser parser(stream); parser.HandleNextDocument(check);) {
    }
  }

 private:
  using Mark = const YAML::Mark&;
  using Text = const std::string&;

  void OnDocumentStart(Mark mark) override {
    if (std::exchange(start_, mark.pos) == mark.pos) throw YAML::ParserException(mark, "a stray comma");
  }
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
  void OnSequenceStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

  int start_ = -1;
};

bool is_scalar(const Value& value) { return !value.is(Kind::List) && !value.is(Kind::Record); }

bool is_blank(const Value& value) {
  return value == Value() || value == Value("") || value == Value(List()) || value == Value(Record());
}

std::string in_flow(const Value& value) {
  if (value.is(Kind::String) && !needs_quotes(value.string())) return value.string();
  if (!value.is(Kind::List)) return to_json(value);
  std::vector<std::string> items;
  for (const Value& item : value.list()) items.push_back(in_flow(item));
  return "[" + joined(items, ", ") + "]";
}

}  // namespace

class YamlConverter {
 public:
  YamlConverter(std::string file, size_t allowance) : file_(std::move(file)), allowance_(allowance) {}

  std::string place(const YAML::Mark& mark) const {
    return fmt::format("{}:{}:{}", file_, std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1);
  }

  YamlNode convert(const YAML::Node& source, size_t depth) {
    YamlNode node;
    node.place_ = place(source.Mark());
    const size_t cost = 1 + (source.IsScalar() ? source.Scalar().size() : 0);
    if (cost > allowance_) node.reject("aliases make this document too large");
    if (depth > kMaxDepth) node.reject(fmt::format("nested more than {} levels deep", kMaxDepth));
    allowance_ -= cost;
    if (source.IsScalar()) {
      node.shape_ = source.Tag() == "?" ? YamlNode::Shape::Plain : YamlNode::Shape::Quoted;
      node.scalar_ = source.Scalar();
      if (!is_utf8(node.scalar_)) node.reject("this text is not UTF-8; save the file as UTF-8");
      const size_t space = node.shape_ == YamlNode::Shape::Plain ? node.scalar_.find(kNoBreakSpace) : std::string::npos;
      if (space == 0 || (space != std::string::npos && node.scalar_[space - 1] == ':')) node.reject(kNotASpace);
    } else if (source.IsSequence()) {
      node.shape_ = YamlNode::Shape::List;
      for (const YAML::Node& item : source) node.children_.push_back(convert(item, depth + 1));
    } else if (source.IsMap()) {
      node.shape_ = YamlNode::Shape::Mapping;
      add_members(node, source, depth);
    }
    return node;
  }

 private:
  void add_members(YamlNode& node, const YAML::Node& source, size_t depth) {
    std::set<std::string> keys;
    std::vector<YamlNode> merged;
    for (const auto& entry : source) {
      const YamlNode key = convert(entry.first, depth + 1);
      YamlNode member = convert(entry.second, depth + 1);
      member.key_ = key.text();
      member.place_ = key.place_;
      if (!keys.insert(member.key_).second) key.reject(fmt::format("\"{}\" is given twice", member.key_));
      if (member.key_ != "<<" || key.shape_ == YamlNode::Shape::Quoted) {
        node.children_.push_back(std::move(member));
      } else {
        merged = member.is_mapping() ? std::vector{member} : member.items();
      }
    }
    for (const YamlNode& mapping : merged) {
      for (const YamlNode& member : mapping.members()) {
        if (keys.insert(member.key_).second) node.children_.push_back(member);
      }
    }
  }

  std::string file_;
  size_t allowance_;
};

YamlNode YamlNode::parse(std::string_view text, const std::string& file) {
  if (text.find('\r') < text.size() - 1 && text.find('\n') >= text.size() - 1)
    fail("{}:1: its lines end with CR alone; save it with LF or CRLF line ends", file);
  YamlConverter converter(file, 2 * text.size() + kAliasAllowance);
  try {
    StrayCommaCheck::run(text);
    std::vector<YAML::Node> documents = YAML::LoadAll(std::string(text));
    while (!documents.empty() && documents.back().IsNull()) documents.pop_back();
    if (documents.size() > 1) fail("{}: a second document starts here; keep one", converter.place(documents[1].Mark()));
    return converter.convert(documents.empty() ? YAML::Node() : documents[0], 0);
  } catch (const YAML::DeepRecursion& error) {
    fail("{}: nested more than {} levels deep", converter.place(error.mark), kMaxDepth);
  } catch (const YAML::Exception& error) {
    reject_no_break_space(text, file);
    const bool tabs = text.find("\n\t") != std::string_view::npos;
    fail("{}: not valid YAML: {}{}", converter.place(error.mark), error.msg,
         tabs ? "; indent with spaces, not tabs" : "");
  }
}

void YamlNode::reject(std::string_view cause) const { fail("{}: {}", place_, cause); }

void YamlNode::expected(std::string_view what) const {
  reject(key_.empty() ? fmt::format("expected {}", what) : fmt::format("\"{}\" takes {}", key_, what));
}

const std::vector<YamlNode>& YamlNode::members() const {
  if (!is_null() && !is_mapping()) expected("a mapping of keys to values");
  return children_;
}

std::vector<YamlNode> YamlNode::items() const {
  if (is_mapping()) expected("a list");
  return is_null() || shape_ == Shape::List ? children_ : std::vector{*this};
}

std::string YamlNode::text() const {
  if (shape_ == Shape::Plain || shape_ == Shape::Quoted) return scalar_;
  if (is_mapping() && value().is(Kind::String)) return value().string();
  expected(is_null() ? "a value" : "text; quote it if it starts with [ or {, or holds \": \"");
}

std::vector<std::string> YamlNode::texts() const {
  std::vector<std::string> all;
  for (const YamlNode& item : items()) all.push_back(item.text());
  return all;
}

bool YamlNode::boolean() const {
  const std::optional<bool> truth = as_boolean(scalar_);
  if (!truth) expected("true or false");
  return *truth;
}

double YamlNode::number() const {
  char* end = nullptr;
  const double read = std::strtod(scalar_.c_str(), &end);
  if (scalar_.empty() || *end != '\0') expected("a number");
  return read;
}

Value YamlNode::value() const {
  switch (shape_) {
    case Shape::Null: return {};
    case Shape::Quoted: return scalar_;
    case Shape::Plain:
      return scalar_ == "true" || scalar_ == "false" || is_json_number(scalar_) ? parse_json(scalar_) : Value(scalar_);
    case Shape::List: {
      List items;
      for (const YamlNode& child : children_) items.push_back(child.value());
      return items;
    }
    case Shape::Mapping: break;
  }
  Record members;
  for (const YamlNode& child : children_) members.push_back({child.key_, child.value()});
  return members.size() == 1 ? placing([&] { return read_tag(members[0]); }) : Value(members);
}

void YamlNode::allow_only(const std::vector<std::string>& keys) const {
  for (const YamlNode& member : members()) {
    if (std::ranges::find(keys, member.key_) != keys.end()) continue;
    member.reject(fmt::format("unknown key \"{}\"{}", member.key_, suggestion(member.key_, keys)));
  }
}

const YamlNode* YamlNode::find(std::string_view key) const {
  const auto found = std::ranges::find(members(), key, &YamlNode::key_);
  return found == children_.end() ? nullptr : &*found;
}

const YamlNode& YamlNode::operator[](std::string_view key) const {
  static const YamlNode null;
  const YamlNode* found = find(key);
  return found ? *found : null;
}

const YamlNode& YamlNode::required(std::string_view key) const {
  const YamlNode* found = find(key);
  if (!found) reject(fmt::format("\"{}\" is missing here", key));
  return *found;
}

std::string YamlNode::text_or(std::string_view key, std::string_view otherwise) const {
  const YamlNode& member = (*this)[key];
  return member.is_null() ? std::string(otherwise) : member.text();
}

bool YamlNode::flag(std::string_view key) const { return find(key) && find(key)->boolean(); }

Value without_blanks(const Value& value) {
  return rewritten(value, [](Value part) {
    if (part.is(Kind::Record))
      std::erase_if(part.record(), [](const Member& member) { return is_blank(member.value); });
    return part;
  });
}

std::string to_yaml(const Record& members, size_t indent) {
  std::string out;
  for (const auto& [key, value] : members) {
    out.append(indent, ' ').append(in_flow(key)).append(":");
    if (value.is(Kind::Record)) {
      const std::string nested = to_yaml(value.record(), indent + 2);
      out += nested.empty() ? " {}\n" : "\n" + nested;
    } else if (!value.is(Kind::List) || (std::ranges::all_of(value.list(), is_scalar) && in_flow(value).size() < 100)) {
      out += " " + in_flow(value) + "\n";
    } else {
      out += '\n';
      for (const Value& item : value.list()) {
        const std::string nested = item.is(Kind::Record) ? to_yaml(item.record(), indent + 4) : "";
        out.append(indent + 2, ' ')
            .append("- ")
            .append(nested.empty() ? in_flow(item) + "\n" : nested.substr(indent + 4));
      }
    }
  }
  return out;
}

}  // namespace understudy

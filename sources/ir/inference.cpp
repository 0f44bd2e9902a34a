#include "sources/ir/inference.hpp"

#include <algorithm>

#include "sources/ir/builder.hpp"

namespace understudy::ir {
namespace {

constexpr int kMaxRounds = 16;
constexpr int kMaxDepth = 40;

}  // namespace

Specialised Inference::specialise(const Definition& definition, const std::vector<Type>& arguments) {
  auto learned = std::ranges::find_if(
      learned_, [&](const Learned& each) { return each.node == definition.node && each.arguments == arguments; });
  Learned& known =
      learned != learned_.end()
          ? *learned
          : learned_.emplace_back(Learned{
                .node = definition.node, .arguments = arguments, .changes = std::vector<bool>(arguments.size())});
  if (const auto done = translated_.find(&known); done != translated_.end()) {
    return {done->second, translation.functions[done->second], known};
  }
  if (depth_ >= kMaxDepth) unsupported({}, "calls nested more than " + std::to_string(kMaxDepth) + " deep");
  translated_[&known] = translation.functions.size();
  Specialised made{translation.functions.size(), translation.functions.emplace_back(), known};
  ++depth_;
  Builder(*this, made).build(definition, arguments);
  --depth_;
  return made;
}

Translation Inference::run(const Definition& definition, const std::vector<Type>& arguments) {
  for (int round = 0; round < kMaxRounds; ++round) {
    const std::deque<Learned> before = learned_;
    translation = {};
    translated_.clear();
    specialise(definition, arguments);
    if (learned_ == before) return std::move(translation);
  }
  Function& entry = translation.functions.front();
  entry.body = {
      {.kind = Statement::Kind::Unsupported, .place = entry.place, .text = "a value whose type keeps growing"}};
  return std::move(translation);
}

Translation translate(Sources& sources, const Definition& definition, const std::vector<Type>& arguments) {
  std::vector<Type> widened;
  widened.reserve(arguments.size());
  for (const Type& type : arguments) widened.push_back(join(type, {}));
  return Inference(sources).run(definition, widened);
}

}  // namespace understudy::ir

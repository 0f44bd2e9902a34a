#include "sources/python/collections.hpp"

#include "sources/python/reader.hpp"

namespace understudy::python {
namespace {

// Other keys may be equal though they differ, as True and 1.0 are.
void check_key(const Expr& collection, const Expr& key) {
  Type keys = entries_in(collection).type().item();
  if (collection.type().name == "dict" && keys.is(Sort::Record)) keys = Type(keys.parts[0]);
  keys = join(keys, key.type());
  if (keys.wire != Wire::Plain || (!keys.is(Sort::Int) && !keys.is(Sort::String)))
    unsupported({}, "a key that is " + describe(keys));
}

Expr position_of(const Expr& collection, const Expr& key) {
  check_key(collection, key);
  return make(Op::Position, {collection, key});
}

}  // namespace

Expr empty_collection(const char* name) {
  return make(Op::MakeRecord, collection_type(name, {}), {make(Op::MakeList, {})});
}

Expr has_key(const Expr& collection, const Expr& key) { return position_of(collection, key) >= integer(0); }

Expr value_for(Builder& builder, const Expr& dict, const Expr& key, const Yield& otherwise) {
  if (dict.type().name != "dict") unsuited("[]", {dict, key});
  const Expr at = position_of(dict, key);
  return builder.choose(at < integer(0), otherwise, [&] {
    const Expr entry = make(Op::At, {entries_in(dict), at});
    return entry.is(Sort::Never) ? entry : field(entry, "1");
  });
}

Expr with_key(const Expr& collection, const Expr& key, const Expr& value) {
  if ((collection.type().name == "dict") != static_cast<bool>(value)) unsuited("adding to", {collection});
  const Expr entry = value ? make(Op::MakeRecord, tuple_type({{}, {}}, Wire::Sequence), {key, value}) : key;
  check_key(collection, key);
  return make(Op::WithEntry, {collection, entry});
}

Expr Reader::collection_method(const Expr& collection, std::string_view name, const Arguments& given) {
  const Node call = given.call;
  given.expect(1, name == "get" ? 2 : 1);
  const std::vector<Expr> all = values(given.positional);
  if (name == "get") return value_for(b_, collection, all[0], [&] { return all.size() == 2 ? all[1] : null(); });
  if (collection.type().name != "Set" || !is_among(name, {"add", "discard"})) unsupported(call);
  const Var changed = variable(call.field("function").field("object"));
  // Working out the argument may have changed the set.
  const Expr set = b_.read(changed);
  if (!is_collection(set.type()) || call.text().find(":=") != std::string_view::npos) unsupported(call);
  check_key(set, all[0]);
  b_.change(changed, name == "add" ? with_key(set, all[0]) : make(Op::WithoutEntry, {set, all[0]}));
  return null();
}

}  // namespace understudy::python

#include "sources/javascript/collections.hpp"

namespace understudy::javascript {

using namespace ir;

namespace {

Expr entries_of(const Expr& collection) { return field(collection, collection.type().fields[0]); }
Expr part_of(const Expr& entry, const char* part) { return entry.is(Sort::Never) ? entry : field(entry, part); }
Expr with_entries(std::string_view name, const Expr& entries) {
  return make(Op::MakeRecord, collection_type(std::string(name), {}), {entries});
}

Expr position_of(Builder& builder, Node where, const Expr& collection, const Expr& key) {
  builder.unsupported_if(!strictly_equal(builder, key, key), "NaN as a key");
  if (entries_of(collection).type().item().is(Sort::Never)) return integer(-1);
  return first_position(builder, where, entries_of(collection), [&](const Expr& entry, const Expr&) {
    return strictly_equal(builder, collection.type().name == "Set" ? entry : part_of(entry, "0"), key);
  });
}

Expr looked_up(Builder& builder, Node where, const Expr& collection, std::string_view name, const Expr& key) {
  const Expr at = position_of(builder, where, collection, key);
  if (name == "has") return at >= integer(0);
  return builder.choose(at < integer(0), undefined, [&] {
    return part_of(make(Op::At, {entries_of(collection), at}), "1");
  });
}

Expr with_entry(Builder& builder, Node where, const Expr& collection, const Arguments& all) {
  const Expr at = position_of(builder, where, collection, all[0]), entries = entries_of(collection);
  if (all.size() == 1) return with_entries("Set", pick(at < integer(0), appended(entries, all[0]), entries));
  const Expr entry = make(Op::MakeRecord, tuple_type({{}, {}}, Wire::Sequence), all);
  return with_entries(collection.type().name,
                      pick(at < integer(0), appended(entries, entry), make(Op::Store, {entries, at, entry})));
}

}  // namespace

Expr iterated(const Expr& value) {
  return is_collection(value) && value.type().name != "Record" ? entries_of(value) : value;
}

Expr new_collection(Builder& builder, Node where, std::string_view name, const Arguments& all) {
  if (all.empty()) return with_entries(name, make(Op::MakeList, {}));
  if (all.size() == 1 && is_collection(all[0]) && all[0].type().name == name)
    return with_entries(name, entries_of(all[0]));
  if (all.size() > 1 || name != "Set" || !all[0].is(Sort::List)) unsupported(where);
  // An item is kept where no earlier one equals it.
  return with_entries(
      name, filtered(builder, where, all[0], [&](const Expr& item, const Expr& at) {
        return equal(position_of(builder, where.field("arguments"), with_entries(name, copied(all[0])), item), at);
      }));
}

Expr collection_method(Builder& builder, Node call, const Expr& collection, std::string_view name,
                       const Arguments& all) {
  const std::string& kind = collection.type().name;
  if (kind == "Record" || all.size() != 1 || (name != "has" && (name != "get" || kind != "Map"))) unsupported(call);
  return looked_up(builder, call, collection, name, all[0]);
}

Expr changed_collection(Builder& builder, Node call, const Expr& collection, std::string_view name,
                        const Arguments& all) {
  const std::string& kind = collection.type().name;
  if (kind == "Record" || all.size() != (name == "set" ? 2 : 1) || name == (kind == "Set" ? "set" : "add"))
    unsupported(call);
  if (name != "delete") return with_entry(builder, call, collection, all);
  const Expr at = position_of(builder, call, collection, all[0]), entries = entries_of(collection);
  const Expr before = make(Op::Slice, {entries, integer(0), at}),
             after = make(Op::Slice, {entries, at + integer(1), length(entries)});
  return with_entries(kind, pick(at < integer(0), entries, make(Op::Concat, {before, after})));
}

Expr record_method(Builder& builder, Node where, const Expr& object, std::string_view name, const Arguments& all) {
  if (object.type().name != "Record" || !all[0].is(Sort::String)) unsupported(where);
  builder.assume("No key that is looked up in a `Record` is one that every object inherits, such as \"toString\".");
  return looked_up(builder, where, object, name, all[0]);
}

}  // namespace understudy::javascript

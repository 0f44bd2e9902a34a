#include "sources/javascript/collections.hpp"

#include <algorithm>

namespace understudy::javascript {

using namespace ir;

namespace {

Expr entries_of(const Expr& collection) { return field(collection, collection.type().fields[0]); }
Expr part_of(const Expr& entry, const char* part) { return entry.is(Sort::Never) ? entry : field(entry, part); }
Expr pair_of(const Arguments& parts) { return make(Op::MakeRecord, tuple_type({{}, {}}, Wire::Sequence), parts); }
Expr is_absent(const Expr& value) { return has_shape(value, null_type(Wire::Absent)); }
bool is_plain(const Expr& value) { return value.is(Sort::Record) && value.type().wire == Wire::Plain; }

Expr with_entries(std::string_view name, const Expr& entries) {
  return make(Op::MakeRecord, collection_type(std::string(name), {}), {entries});
}

bool may_be(const Type& type, Sort sort) { return std::ranges::count(shapes_of(type), sort, &Type::sort) > 0; }

// The operations on entries compare as Op::Equal does, so this rules out the keys for which `===` differs.
Expr comparable(Builder& builder, const Expr& holder, const Expr& key) {
  builder.unsupported_if(!strictly_equal(builder, key, key), "looking for NaN");
  Type keys = (is_collection(holder) ? entries_of(holder) : holder).type().item();
  if (is_collection(holder) && holder.type().name != "Set" && keys.is(Sort::Record)) keys = Type(keys.parts[0]);
  keys = join(keys, key.type());
  if (may_be(keys, Sort::Opaque) || (may_be(keys, Sort::Int) && may_be(keys, Sort::Float)))
    unsupported({}, "looking among values that are " + describe(keys));
  return key;
}

Expr value_for(Builder& builder, const Expr& collection, const Expr& key) {
  const Expr at = position_of(builder, collection, key);
  return builder.choose(at < integer(0), undefined, [&] {
    return part_of(make(Op::At, {entries_of(collection), at}), "1");
  });
}

Expr with_entry(Builder& builder, const Expr& collection, const Arguments& all) {
  comparable(builder, collection, all[0]);
  return make(Op::WithEntry, {collection, all.size() == 1 ? all[0] : pair_of(all)});
}

Expr listing(Builder& builder, Node call, const Expr& collection, std::string_view name) {
  const bool is_set = collection.type().name == "Set";
  if (name == "entries" ? !is_set : is_set) return copied(entries_of(collection));
  return mapped(builder, call, entries_of(collection), [&](const Expr& entry, const Expr&) {
    return is_set ? pair_of({entry, entry}) : part_of(entry, name == "keys" ? "0" : "1");
  });
}

Expr as_dictionary(Builder& builder, const Expr& object) {
  if (is_dictionary(object)) return object;
  if (!is_plain(object) || !builder.sources().is_for_contracts)
    unsupported({}, "using " + describe(object.type()) + " as a dictionary");
  Expr entries = make(Op::MakeList, {});
  for (const std::string& name : object.type().fields) {
    const Expr value = field(object, name);
    entries =
        pick(is_absent(value), entries, appended(entries, pair_of({builder.text(name), present(builder, value)})));
  }
  return with_entries("Record", entries);
}

Expr own_key(Builder& builder, const Expr& key) {
  const Expr text = to_text(builder, key);
  if (text->op == Op::Constant) {
    builder.unsupported_if(is_inherited(builder, text), "a property that every object inherits");
  } else {
    builder.assume("No key that is used on a `Record` is one that every object inherits, such as \"toString\".");
  }
  return text;
}

}  // namespace

Expr iterated(const Expr& value) { return is_collection(value) && !is_dictionary(value) ? entries_of(value) : value; }

Expr position_of(Builder& builder, const Expr& holder, const Expr& key) {
  return make(Op::Position, {holder, comparable(builder, holder, key)});
}

Expr new_collection(Builder& builder, Node where, std::string_view name, const Arguments& all) {
  const Expr empty = with_entries(name, make(Op::MakeList, {}));
  if (all.empty()) return empty;
  if (all.size() > 1) unsupported(where);
  if (is_collection(all[0]) && all[0].type().name == name) return with_entries(name, entries_of(all[0]));
  if (!all[0].is(Sort::List)) unsupported(where);
  if (name == "Set") return make(Op::Distinct, {all[0]});
  return copied(folded(builder, where, all[0], empty, [&](const Expr& so_far, const Expr& pair, const Expr&) {
    const Expr key = element(builder, pair, number(0));
    return with_entry(builder, so_far, {key, element(builder, pair, number(1))});
  }));
}

Expr collection_method(Builder& builder, Node call, const Expr& collection, std::string_view name,
                       const Arguments& all) {
  if (is_dictionary(collection)) unsupported(call);
  if (all.size() == 1 && name == "has") return position_of(builder, collection, all[0]) >= integer(0);
  if (all.size() == 1 && name == "get" && collection.type().name == "Map")
    return value_for(builder, collection, all[0]);
  // An iterator is a list only to what uses it up at once.
  const Node user = call.parent().parent();
  const bool is_used_up = call.parent().is_any({"for_in_statement", "spread_element"}) ||
                          user.field("function").text() == "Array.from" ||
                          is_among(user.field("constructor").text(), {"Set", "Map"});
  if (!all.empty() || !is_used_up || !is_among(name, {"keys", "values", "entries"})) unsupported(call);
  Expression view = *listing(builder, call, collection, name);
  view.identities = collection->identities;
  return Expr(std::move(view));
}

Expr changed_collection(Builder& builder, Node call, const Expr& collection, std::string_view name,
                        const Arguments& all) {
  const std::string& kind = collection.type().name;
  if (kind == "Record" || all.size() != (name == "set" ? 2 : name == "clear" ? 0 : 1)) unsupported(call);
  if (name == "clear") return with_entries(kind, make(Op::MakeList, {}));
  if (name == "delete") return make(Op::WithoutEntry, {collection, comparable(builder, collection, all[0])});
  if (name != (kind == "Set" ? "add" : "set")) unsupported(call);
  return with_entry(builder, collection, all);
}

Expr object_listing(Builder& builder, Node call, const Expr& object, std::string_view name) {
  builder.assume("An object's keys are listed in the order they were added, as they are unless one is a numeral.");
  return listing(builder, call, as_dictionary(builder, object), name);
}

Expr has_member(Builder& builder, const Expr& object, const Expr& key) {
  const Expr dictionary = as_dictionary(builder, object);
  return position_of(builder, dictionary, own_key(builder, key)) >= integer(0);
}

Expr member_of(Builder& builder, const Expr& object, const Expr& key) {
  const Expr dictionary = as_dictionary(builder, object);
  return value_for(builder, dictionary, own_key(builder, key));
}

Expr with_member(Builder& builder, const Expr& object, const Expr& key, const Expr& value) {
  if (is_plain(object) && key->op == Op::Constant && key.is(Sort::String) && key->value != Value("__proto__"))
    return with_field(object, key->value.string(), value);
  const Expr dictionary = as_dictionary(builder, object), text = own_key(builder, key);
  return builder.inlined([&](const auto& give) {
    for (const std::string& name : is_plain(object) ? object.type().fields : std::vector<std::string>())
      builder.when(equal(text, builder.text(name)), [&] { give(with_field(object, name, value)); });
    give(with_entry(builder, dictionary, {text, value}));
  });
}

Expr without_member(Builder& builder, const Expr& object, const Expr& key) {
  if (!is_plain(object) || key->op != Op::Constant || !key.is(Sort::String)) {
    const Expr dictionary = as_dictionary(builder, object);
    return make(Op::WithoutEntry, {dictionary, to_text(builder, key)});
  }
  Expr rest = make(Op::MakeRecord, record_type({}, {}), {});
  for (const std::string& name : object.type().fields) {
    if (name != key->value.string()) rest = with_field(rest, name, field(object, name));
  }
  return rest;
}

Expr with_members(Builder& builder, Node where, const Expr& object, const Expr& source) {
  if (source.is(Sort::Null)) return object;
  if (is_plain(object) && is_plain(source)) {
    Expr record = object;
    for (const std::string& name : source.type().fields) {
      const Expr item = field(source, name);
      record =
          with_field(record, name, object.type().field(name) ? pick(is_absent(item), field(object, name), item) : item);
    }
    return record;
  }
  const Expr entries = entries_of(as_dictionary(builder, source));
  if (object.type().fields.empty()) return with_entries("Record", entries);
  return copied(folded(builder, where, entries, copied(as_dictionary(builder, object)),
                       [&](const Expr& so_far, const Expr& entry, const Expr&) {
                         return make(Op::WithEntry, {so_far, entry});
                       }));
}

}  // namespace understudy::javascript

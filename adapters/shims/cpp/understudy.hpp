// Makes a C++17 program an understudy `server:`. It needs POSIX, and <charconv> for doubles (GCC 11 has that).
//
//   UNDERSTUDY_FIELDS(Point, UNDERSTUDY_FIELD(x), UNDERSTUDY_FIELD(y))
//   int main() {
//     understudy::Server server;
//     server.function("Words", "split", split);
//     server.subject<Cache, int>("Cache").method("get", &Cache::get);
//     return server.run();
//   }
#pragma once

#include <cxxabi.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <charconv>
#include <chrono>
#include <cmath>
#include <csignal>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

namespace understudy {

// A request that names nothing, or whose arguments do not fit their parameters.
struct BadCall : std::runtime_error {
  using runtime_error::runtime_error;
};

// Any value of the protocol.
struct Value {
  enum Kind { Null, Bool, Int, Float, String, List, Record, Tagged } kind = Null;
  std::string text = {};               // a string's bytes; a Bool's, Int's or Float's spelling; a tag, such as "$set"
  std::vector<Value> items = {};       // a list's items; a record's values; a tag's payload
  std::vector<std::string> keys = {};  // a record's

  // A record's member, or null.
  const Value& operator[](std::string_view key) const {
    static const Value none;
    for (size_t i = 0; i < keys.size(); ++i)
      if (keys[i] == key) return items[i];
    return none;
  }
  Value& add(std::string key, Value value) {
    keys.push_back(std::move(key));
    items.push_back(std::move(value));
    return *this;
  }
  bool is(std::string_view tag) const { return kind == Tagged && text == tag; }
};

namespace detail {

inline constexpr std::string_view kBase64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// Base64 and back are both a regrouping of bits: 8 to 6, and 6 to 8.
inline std::string regrouped(std::string_view text, int from, int to) {
  std::string out;
  unsigned bits = 0;
  int held = 0;
  for (const unsigned char c : text.substr(0, from == 6 ? text.find('=') : text.npos)) {
    bits = bits << from | (from == 6 ? kBase64.find(c) : c);
    for (held += from; held >= to; held -= to)
      out += to == 6 ? kBase64[bits >> (held - 6) & 63] : bits >> (held - 8) & 255;
  }
  if (to == 6 && held > 0) out.append(1, kBase64[bits << (6 - held) & 63]).append((6 - held) / 2, '=');
  return out;
}

inline bool is_utf8(std::string_view text) {
  for (size_t i = 0; i < text.size();) {
    const unsigned char first = text[i++];
    if (first < 0x80) continue;
    if (first < 0xC2 || first > 0xF4) return false;
    int low = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    int high = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    for (int more = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3; more > 0; --more, ++i, low = 0x80, high = 0xBF)
      if (i == text.size() || (text[i] & 255) < low || (text[i] & 255) > high) return false;
  }
  return true;
}

inline bool is_tag(const std::string& key) {
  constexpr std::string_view kTags =
      "$int $float $bigint $decimal $rational $bytes $utf16 $unicode $symbol $undefined $time $tuple $set $map "
      "$symbols $record $typed $object $ref $callback $block $iterator $opaque ";
  return key[0] == '$' && key.find(' ') == key.npos && kTags.find(key + ' ') != kTags.npos;
}

inline void write(std::string& out, const Value& value) {
  if (value.kind == Value::String && !is_utf8(value.text)) {
    out.append(R"({"$bytes":")").append(regrouped(value.text, 8, 6)).append("\"}");
  } else if (value.kind == Value::String) {
    out += '"';
    for (const unsigned char c : value.text) {
      if (c < ' ' || c == '"' || c == '\\') out.append("\\u00") += {char('0' + c / 16), "0123456789abcdef"[c % 16]};
      if (c >= ' ' && c != '"' && c != '\\') out += static_cast<char>(c);
    }
    out += '"';
  } else if (value.kind == Value::Float && std::isupper(value.text[value.text[0] == '-'])) {
    out.append(R"({"$float":")").append(value.text).append("\"}");
  } else if (value.kind < Value::String) {
    out += value.kind == Value::Null ? "null" : value.text;
  } else if (value.kind == Value::Tagged) {
    write(out.append("{\"").append(value.text).append("\":"), value.items.at(0));
    out += '}';
  } else {
    bool pairs = value.keys.size() == 1 && is_tag(value.keys[0]);
    for (const std::string& key : value.keys) pairs = pairs || !is_utf8(key);
    out += pairs ? R"({"$map":[)" : value.kind == Value::List ? "[" : "{";
    for (size_t i = 0; i < value.items.size(); ++i) {
      out.append(i > 0 ? "," : "").append(pairs ? "[" : "");
      if (value.kind == Value::Record) write(out, {Value::String, value.keys[i]}), out += pairs ? ',' : ':';
      write(out, value.items[i]);
      if (pairs) out += ']';
    }
    out += pairs ? "]}" : value.kind == Value::List ? "]" : "}";
  }
}

inline std::string json(const Value& value) {
  std::string out;
  write(out, value);
  return out;
}

// Reads JSON as understudy writes it, which is without escaped surrogates.
inline Value parse(std::string_view& in) {
  const auto take = [&](size_t count = 1) {
    if (in.size() < count) throw BadCall("the request is not JSON");
    return std::exchange(in, in.substr(count)).substr(0, count);
  };
  const auto skip = [&](char c) {
    while (!in.empty() && in[0] == ' ') take();
    return !in.empty() && in[0] == c && !take().empty();
  };
  Value value;
  if (skip('"')) {
    value.kind = Value::String;
    while ((value.text += take(in.find_first_of("\"\\"))), take() == "\\") {
      const char letter = take()[0];
      const size_t named = std::string_view("bfnrt").find(letter);
      const int c = letter == 'u' ? std::stoi(std::string(take(4)), nullptr, 16)
                    : named < 5   ? "\b\f\n\r\t"[named]
                                  : letter;
      if (c >= 0x800) value.text += {char(0xE0 | c >> 12), char(0x80 | (c >> 6 & 63))};
      if (c >= 0x80 && c < 0x800) value.text += char(0xC0 | c >> 6);
      value.text += char(c < 0x80 ? c : 0x80 | (c & 63));
    }
  } else if (skip('[')) {
    for (value.kind = Value::List; !skip(']'); skip(',')) value.items.push_back(parse(in));
  } else if (skip('{')) {
    for (value.kind = Value::Record; !skip('}'); skip(',')) {
      std::string key = parse(in).text;
      skip(':');
      value.add(std::move(key), parse(in));
    }
    const std::string tag = value.keys.size() == 1 && is_tag(value.keys[0]) ? value.keys[0] : "";
    if (tag == "$bytes") return {Value::String, regrouped(value.items[0].text, 6, 8)};
    if (tag == "$int" || tag == "$float") return {tag == "$int" ? Value::Int : Value::Float, value.items[0].text};
    if (!tag.empty()) return {Value::Tagged, tag, std::move(value.items)};
  } else {
    value.text = take(std::max<size_t>(1, in.find_first_of(",]} ")));
    value.kind = value.text.find_first_of(".eE") == in.npos ? Value::Int : Value::Float;
    if (std::isalpha(value.text[0])) value.kind = value.text == "null" ? Value::Null : Value::Bool;
  }
  return value;
}

inline std::string demangled(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), free);
  return name ? name.get() : type.name();
}

inline void require(bool fits, const Value& value, const char* wanted) {
  if (!fits) throw BadCall(json(value) + " does not fit " + wanted);
}

inline const std::vector<Value>& items_of(const Value& value) {
  const Value& list = value.is("$set") || value.is("$tuple") || value.is("$map") ? value.items[0] : value;
  require(list.kind == Value::List, value, "a list");
  return list.items;
}

template <template <class...> class Member, class T, class = void>
constexpr bool has = false;
template <template <class...> class Member, class T>
constexpr bool has<Member, T, std::void_t<Member<T>>> = true;
// clang-format off
template <class T> using Optional = decltype(std::declval<T>().has_value());
template <class T> using Variant = decltype(std::variant_size<T>::value);
template <class T> using Tuple = decltype(std::tuple_size<T>::value);
template <class T> using Keyed = typename T::key_type;
template <class T> using Mapped = typename T::mapped_type;
template <class T> using Hashed = typename T::hasher;
template <class T> using Container = typename T::iterator;
// clang-format on

}  // namespace detail

// Specialise this for a type of your own, with the same two functions.
template <class T>
struct Convert;
template <class T>
Value to_value(const T& native) {
  return Convert<T>::to(native);
}
template <class T>
T from_value(const Value& value) {
  return Convert<T>::from(value);
}

template <class T>
struct Convert {
  static Value to(const T& native) {
    using namespace detail;
    if constexpr (std::is_same_v<T, Value>)
      return native;
    else if constexpr (std::is_same_v<T, std::monostate> || std::is_null_pointer_v<T>)
      return {};
    else if constexpr (std::is_same_v<T, bool>)
      return {Value::Bool, native ? "true" : "false"};
    else if constexpr (std::is_same_v<T, char>)
      return {Value::String, {native}};
    else if constexpr (std::is_enum_v<T>)
      return to_value(+std::underlying_type_t<T>(native));
    else if constexpr (std::is_integral_v<T>)
      return {Value::Int, std::to_string(native)};
    else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, float>) {
      if (!std::isfinite(native)) return {Value::Float, native < 0 ? "-Infinity" : native > 0 ? "Infinity" : "NaN"};
      char text[32];
      return {Value::Float, {text, std::to_chars(text, text + 32, double{native}, std::chars_format::scientific).ptr}};
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      if constexpr (std::is_pointer_v<T>)
        return native ? Value{Value::String, native} : Value();
      else
        return {Value::String, std::string(native)};
    } else if constexpr (has<Optional, T>)
      return native ? to_value(*native) : Value();
    else if constexpr (has<Variant, T>)
      return std::visit([](const auto& held) { return to_value(held); }, native);
    else if constexpr (has<Container, T>) {
      Value list{Value::List}, record{Value::Record};
      for (const auto& item : native) list.items.push_back(to_value<typename T::value_type>(item));
      if constexpr (has<Hashed, T>) {  // in a fixed order, or a rehash would look like a change
        std::multimap<std::string, Value> sorted;
        for (const Value& item : std::exchange(list.items, {})) sorted.emplace(json(item), item);
        for (const auto& entry : sorted) list.items.push_back(entry.second);
      }
      if constexpr (!has<Keyed, T>) return list;
      for (const Value& pair : list.items) {
        if (!has<Mapped, T> || pair.items[0].kind != Value::String) break;
        record.add(pair.items[0].text, pair.items[1]);
      }
      if (has<Mapped, T> && record.items.size() == list.items.size()) return record;
      return {Value::Tagged, has<Mapped, T> ? "$map" : "$set", {list}};
    } else {
      static_assert(has<Tuple, T>, "describe this type with UNDERSTUDY_FIELDS, or specialise understudy::Convert");
      return std::apply([](const auto&... item) { return Value{Value::List, "", {to_value(item)...}}; }, native);
    }
  }

  static T from(const Value& value) {
    using namespace detail;
    const std::string& text = value.text;
    T native{};
    if constexpr (std::is_same_v<T, Value>)
      native = value;
    else if constexpr (std::is_same_v<T, std::monostate>)
      require(value.kind == Value::Null, value, "null");
    else if constexpr (std::is_same_v<T, bool>)
      require(value.kind == Value::Bool, value, "bool"), native = text == "true";
    else if constexpr (std::is_enum_v<T>)
      native = T(from_value<std::underlying_type_t<T>>(value));
    else if constexpr (std::is_same_v<T, char>) {
      require(value.kind == Value::String && text.size() == 1, value, "char");
      native = text[0];
    } else if constexpr (std::is_arithmetic_v<T>) {
      static const std::string name = demangled(typeid(T));
      const bool read = std::from_chars(text.data(), text.data() + text.size(), native).ec == std::errc();
      bool fits = value.kind == Value::Int || (value.kind == Value::Float && !std::is_integral_v<T>);
      if (!std::is_integral_v<T> && value.kind == Value::Int) fits = std::to_string(native).rfind(text, 0) == 0;
      require(read && fits, value, name.c_str());
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      require(value.kind == Value::String && !(std::is_pointer_v<T> && text.find('\0') != text.npos), value,
              "a string");
      if constexpr (std::is_pointer_v<T>)
        native = text.c_str();
      else
        native = text;
    } else if constexpr (has<Optional, T>) {
      if (value.kind != Value::Null) native = from_value<typename T::value_type>(value);
    } else if constexpr (has<Variant, T>) {
      require(choose(native, value, true) || choose(native, value, false), value, "any alternative");
    } else if constexpr (has<Mapped, T>) {
      using Entry = std::pair<typename T::key_type, typename T::mapped_type>;
      for (size_t i = 0; i < value.keys.size(); ++i) {
        static_assert(!std::is_same_v<typename T::key_type, std::string_view>, "the keys would dangle");
        native.insert(from_value<Entry>({Value::List, "", {{Value::String, value.keys[i]}, value.items[i]}}));
      }
      require(value.kind == Value::Record || value.is("$map"), value, "a map");
      if (value.is("$map"))
        for (const Value& pair : items_of(value)) native.insert(from_value<Entry>(pair));
    } else if constexpr (has<Tuple, T>) {
      const Value* next = items_of(value).data();
      require(items_of(value).size() == std::tuple_size_v<T>, value, "the length of the tuple or array");
      if constexpr (has<Container, T>)
        for (auto& item : native) item = from_value<typename T::value_type>(*next++);
      else
        std::apply([&](auto&... item) { ((item = from_value<std::decay_t<decltype(item)>>(*next++)), ...); }, native);
    } else {
      static_assert(has<Container, T>, "describe this type with UNDERSTUDY_FIELDS, or specialise understudy::Convert");
      for (const Value& item : items_of(value)) native.insert(native.end(), from_value<typename T::value_type>(item));
    }
    return native;
  }

 private:
  // With `exactly`, an integer passes over a `double` alternative.
  template <size_t I = 0>
  static bool choose(T& variant, const Value& value, bool exactly) {
    try {
      variant.template emplace<I>(from_value<std::variant_alternative_t<I, T>>(value));
      if (!exactly || to_value(variant).kind == value.kind) return true;
    } catch (const BadCall&) {
    }
    if constexpr (I + 1 < std::variant_size_v<T>) return choose<I + 1>(variant, value, exactly);
    return false;
  }
};

// Outside any namespace: UNDERSTUDY_FIELDS(Point, UNDERSTUDY_FIELD(x), UNDERSTUDY_FIELD(y)) makes a Point a record.
#define UNDERSTUDY_FIELD(name) visit(#name, native.name)
#define UNDERSTUDY_FIELDS(Type, ...)                                                                    \
  template <>                                                                                           \
  struct understudy::Convert<Type> {                                                                    \
    static Value to(const Type& native) {                                                               \
      Value record{Value::Record};                                                                      \
      const auto visit = [&](const char* key, const auto& field) { record.add(key, to_value(field)); }; \
      return __VA_ARGS__, record;                                                                       \
    }                                                                                                   \
    static Type from(const Value& value) {                                                              \
      Type native{};                                                                                    \
      size_t found = 0;                                                                                 \
      const auto visit = [&](const char* key, auto& field) {                                            \
        field = from_value<std::decay_t<decltype(field)>>(value[key]);                                  \
        for (const std::string& given : value.keys) found += given == key;                              \
      };                                                                                                \
      if (value.kind == Value::Record) __VA_ARGS__;                                                     \
      detail::require(value.kind == Value::Record && found == value.keys.size(), value, #Type);         \
      return native;                                                                                    \
    }                                                                                                   \
  };

namespace detail {

// clang-format off
template <class... A> struct Parameters {};
template <class R, class... A> Parameters<A...> parameters(R (*)(A...));
template <class R, class C, class... A> Parameters<A...> parameters(R (C::*)(A...));
template <class R, class C, class... A> Parameters<A...> parameters(R (C::*)(A...) const);
template <class F> auto parameters(F) -> decltype(parameters(&F::operator()));
template <class R, class C> auto parameters(R C::*) -> std::enable_if_t<!std::is_function_v<R>, Parameters<>>;
template <class First, class... A> Parameters<A...> after_first(Parameters<First, A...>);
// clang-format on

// Calls `function` with `object`, if there is one, and the arguments. Those that are left out are null.
template <class F, class... A, size_t... I, class... Object>
void call(F& function, Parameters<A...>, std::index_sequence<I...>, const Value& args, Value& reply,
          Object&... object) {
  static const Value none;
  require(args.items.size() <= sizeof...(A), args, "the number of parameters");
  std::tuple<std::decay_t<A>...> held{from_value<std::decay_t<A>>(I < args.items.size() ? args.items[I] : none)...};
  const auto observe = [&] {
    return std::vector<Value>{std::is_same_v<A, std::decay_t<A>&> ? to_value(std::get<I>(held)) : none...};
  };
  const auto report = [&, before = observe()] {
    Value changed{Value::Record};
    const std::vector<Value> after = observe();
    for (size_t i = 0; i < after.size(); ++i)
      if (json(after[i]) != json(before[i])) changed.add(std::to_string(i), after[i]);
    if (!changed.items.empty()) reply.add("changed", std::move(changed));
  };
  const auto run = [&]() -> decltype(auto) {
    return std::invoke(function, object..., std::forward<A>(std::get<I>(held))...);
  };
  try {
    if constexpr (std::is_void_v<decltype(run())>)
      run(), reply.add("return", {});
    else
      reply.add("return", to_value(run()));
  } catch (...) {
    report();
    throw;
  }
  report();
}

template <class F, class... A, class... Object>
void call(F& function, Parameters<A...> list, const Value& args, Value& reply, Object&... object) {
  call(function, list, std::index_sequence_for<A...>(), args, reply, object...);
}

inline void write_all(int to, std::string_view bytes) {
  for (ssize_t done = 0; !bytes.empty(); bytes.remove_prefix(std::max<ssize_t>(done, 0)))
    if ((done = ::write(to, bytes.data(), bytes.size())) < 0 && errno != EINTR) _exit(1);
}

// Takes what was printed on descriptor 1 or 2 out of the file that stands in for it.
inline std::string printed(int stream) {
  std::string text(std::max<off_t>(lseek(stream, 0, SEEK_CUR), 0), '\0');
  if (text.empty()) return text;
  text.resize(std::max<ssize_t>(pread(stream, text.data(), text.size(), 0), 0));
  lseek(stream, 0, SEEK_SET);
  return text;
}

}  // namespace detail

// Make it first: from then on, the protocol is on private descriptors, and what the program prints is reported.
class Server {
  using Names = std::vector<std::string>;
  using Operation = std::function<void(const Value& request, Value& reply)>;

 public:
  template <class T>
  struct Subject {
    Server& server;
    std::string name;

    // A member function, a data member, or anything callable whose first parameter is the object.
    template <class F>
    Subject& method(const std::string& operation, F member, const Names& names = {}) {
      server.add(name, operation, names, [member, &server = server](const Value& request, Value& reply) mutable {
        const auto found = server.objects_.find(request["on"].text);
        if (found == server.objects_.end() || found->second.first != request["subject"].text)
          throw BadCall("no such object");
        T& object = *static_cast<T*>(found->second.second.get());
        const decltype(detail::parameters(member)) list;
        if constexpr (std::is_member_pointer_v<F>)
          detail::call(member, list, request["args"], reply, object);
        else
          detail::call(member, decltype(detail::after_first(list))(), request["args"], reply, object);
      });
      return *this;
    }
  };

  Server() {
    errors_ = fcntl(2, F_DUPFD_CLOEXEC, 3);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), 0);
    for (const int stream : {1, 2}) {
#ifdef MFD_CLOEXEC
      dup2(memfd_create("printed", MFD_CLOEXEC), stream);
#else
      dup2(fileno(std::tmpfile()), stream);
#endif
    }
    // The last words of a failed assertion, or of a program that exits, still reach the report.
    std::atexit([] { detail::write_all(errors_, detail::printed(2)); });
    std::signal(SIGABRT, [](int) {
      char text[2048];
      const off_t size = lseek(2, 0, SEEK_CUR), kept = std::min<off_t>(size, sizeof text);
      if (pread(2, text, kept, size - kept) == kept) detail::write_all(errors_, std::string_view(text, kept));
    });
  }

  // `names` are the parameters', to which the legacy's keyword arguments go.
  template <class F>
  Server& function(const std::string& subject, const std::string& operation, F callable, const Names& names = {}) {
    return add(subject, operation, names, [callable](const Value& request, Value& reply) mutable {
      detail::call(callable, decltype(detail::parameters(callable))(), request["args"], reply);
    });
  }

  // The class T, whose constructor takes A.
  template <class T, class... A>
  Subject<T> subject(const std::string& name, const Names& names = {}) {
    add(name, "$new", names, [this, name](const Value& request, Value& reply) {
      const auto make = [&](A... args) {
        objects_[request["on"].text] = {name, std::make_shared<T>(std::forward<A>(args)...)};
      };
      detail::call(make, detail::Parameters<A...>(), request["args"], reply);
    });
    return {*this, name};
  }

  // Serves until the input ends. Returns the status for `main`.
  int run() {
    using Clock = std::chrono::steady_clock;
    std::string input, output;
    std::vector<char> block(1 << 16);
    take_printed();
    for (ssize_t size; (size = read(in_, block.data(), block.size())) != 0;) {
      if (size < 0 && errno == EINTR) continue;
      if (size < 0) return 1;
      size_t start = 0, end = input.size();
      input.append(block.data(), size);
      for (auto flushed = Clock::now(); (end = input.find('\n', end)) != input.npos; start = ++end) {
        detail::write(output, answer(std::string_view(input).substr(start, end - start)));
        output += '\n';
        if (Clock::now() - flushed < std::chrono::milliseconds(50)) continue;
        detail::write_all(out_, std::exchange(output, {}));
        flushed = Clock::now();
      }
      input.erase(0, start);
      detail::write_all(out_, std::exchange(output, {}));
    }
    return 0;
  }

 private:
  Server& add(const std::string& subject, const std::string& name, const Names& names, Operation operation) {
    listed_[subject]["operations"][name] = names;
    operations_[subject + '\0' + name] = std::move(operation);
    return *this;
  }

  static std::pair<std::string, std::string> take_printed() {
    std::cout.flush(), std::clog.flush(), std::wcout.flush(), std::fflush(stdout), std::fflush(stderr);
    return {detail::printed(1), detail::printed(2)};
  }

  // An operation named $state gives the subject's `state`. If it throws, as it does without an object, there is none.
  void add_state(const Value& request, Value& reply) try {
    const auto found = operations_.find(request["subject"].text + '\0' + "$state");
    if (found == operations_.end() || request["op"].text == "$drop") return;
    Value projected{Value::Record};
    found->second(Value{Value::Record}.add("subject", request["subject"]).add("on", request["on"]), projected);
    reply.add("state", projected["return"]);
  } catch (const std::exception&) {
  }

  Value answer(std::string_view line) {
    const Value request = detail::parse(line);
    const std::string &subject = request["subject"].text, &name = request["op"].text;
    Value reply{Value::Record};
    reply.add("id", request["id"]);
    const auto fail = [&](const std::string& message) {
      const std::string type = detail::demangled(*abi::__cxa_current_exception_type());
      reply.add("error", Value{Value::Record}.add("type", to_value(type)).add("message", to_value(message)));
    };
    try {
      if (const auto found = operations_.find(subject + '\0' + name); found != operations_.end()) {
        found->second(request, reply);
      } else if (name == "$hello") {
        std::string_view fixed = R"({"protocol":1,"language":"cpp","keywords":false,"observes":true})";
        reply.add("return", detail::parse(fixed).add("subjects", to_value(listed_)));
      } else {
        if (name != "$drop") throw BadCall("the server has no operation " + subject + "." + name);
        objects_.erase(request["on"].text);
        reply.add("return", {});
      }
    } catch (const std::exception& error) {
      fail(error.what());
    } catch (const char* text) {
      fail(text);
    } catch (...) {
      fail("");
    }
    const auto [out, errors] = take_printed();
    add_state(request, reply);
    if (!out.empty()) reply.add("stdout", to_value(out));
    if (!errors.empty()) reply.add("stderr", to_value(errors));
    return reply;
  }

  int in_ = fcntl(0, F_DUPFD_CLOEXEC, 3), out_ = fcntl(1, F_DUPFD_CLOEXEC, 3);
  static inline int errors_ = 2;
  std::map<std::string, Operation> operations_;
  std::map<std::string, std::map<std::string, std::map<std::string, Names>>> listed_;
  std::map<std::string, std::pair<std::string, std::shared_ptr<void>>> objects_;  // by number, with their subjects
};

}  // namespace understudy

#include "sources/terms/dialect.hpp"

namespace understudy::terms {
namespace {

// With the subclasses that the standard library is most likely to raise.
constexpr std::string_view kPythonErrors =
    "Exception: ArithmeticError AssertionError AttributeError EOFError ImportError LookupError MemoryError NameError "
    "OSError RuntimeError StopIteration SyntaxError TypeError ValueError;"
    "ArithmeticError: FloatingPointError OverflowError ZeroDivisionError DecimalException;"
    "DecimalException: DivisionByZero Inexact InvalidOperation Overflow Underflow;"
    "ZeroDivisionError: DivisionByZero; AttributeError: FrozenInstanceError; ImportError: ModuleNotFoundError;"
    "LookupError: IndexError KeyError; NameError: UnboundLocalError;"
    "OSError: BlockingIOError ChildProcessError ConnectionError FileExistsError FileNotFoundError InterruptedError "
    "IsADirectoryError NotADirectoryError PermissionError ProcessLookupError TimeoutError UnsupportedOperation;"
    "ConnectionError: BrokenPipeError ConnectionAbortedError ConnectionRefusedError ConnectionResetError;"
    "RuntimeError: NotImplementedError RecursionError; SyntaxError: IndentationError;"
    "IndentationError: TabError; UnicodeError: UnicodeDecodeError UnicodeEncodeError UnicodeTranslateError;"
    "ValueError: UnicodeError JSONDecodeError StatisticsError AddressValueError NetmaskValueError IllegalMonthError "
    "UnsupportedOperation";

constexpr std::string_view kRubyErrors =
    "StandardError: ArgumentError EncodingError IOError IndexError NameError RangeError RegexpError RuntimeError "
    "TypeError ZeroDivisionError Math.DomainError; ScriptError: LoadError NotImplementedError;"
    "ArgumentError: UncaughtThrowError Date.Error; IOError: EOFError; IndexError: KeyError StopIteration;"
    "EncodingError: Encoding.CompatibilityError Encoding.InvalidByteSequenceError Encoding.UndefinedConversionError;"
    "NameError: NoMethodError; RangeError: FloatDomainError; RuntimeError: FrozenError Timeout.Error";

constexpr Dialect python(std::string_view language, bool byte_strings) {
  return {.language = language,
          .errors = kPythonErrors,
          .root_errors = "Exception BaseException",
          .constructor = "__init__",
          .equality = "numeric",
          .byte_strings = byte_strings,
          .imports = true,
          .explicit_self = true,
          .zero_is_false = true,
          .empty_is_false = true};
}

constexpr Dialect kPython3 = python("python3", false), kPython2 = python("python2", true);

constexpr Dialect kRuby{.language = "ruby",
                        .errors = kRubyErrors,
                        .root_errors = "Exception StandardError",
                        .text_error = "RuntimeError",
                        .constructor = "initialize",
                        .equality = "equal"};

constexpr Dialect kJavaScript{.language = "javascript",
                              .errors = "Error: EvalError RangeError ReferenceError SyntaxError TypeError URIError",
                              .root_errors = "Error",
                              .constructor = "constructor",
                              .equality = "coerced",
                              .has_undefined = true,
                              .imports = true,
                              .exports = true,
                              .zero_is_false = true};

}  // namespace

const Dialect* dialect_named(std::string_view language) {
  if (language == "python") return &kPython3;
  if (language == "typescript" || language == "node") return &kJavaScript;
  for (const Dialect* dialect : {&kPython3, &kPython2, &kRuby, &kJavaScript}) {
    if (dialect->language == language) return dialect;
  }
  return nullptr;
}

}  // namespace understudy::terms

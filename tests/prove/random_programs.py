"""Random well-typed functions, printed in each language that can be proved.

An operation is printed as each language would write it, and means what that language makes of it. Only the types are
shared.
"""

import random
import re

LANGUAGES = ("python", "ruby", "typescript", "c", "java")
FILES = {"python": "made.py", "ruby": "made.rb", "typescript": "made.ts", "c": "made.c", "java": "Made.java"}

# The type of the result, and the text in the order of LANGUAGES: "=" repeats the one before, and "" is none. A hole
# names its type: Integer, Float, Boolean, String, List of integers, or K for a small positive constant.
OPERATIONS = [
    ("I", "<I> + <I>", "=", "=", "=", "="),
    ("I", "<I> - <I>", "=", "=", "=", "="),
    ("I", "<I> * <K>", "=", "=", "=", "="),
    ("I", "<I> // <I>", "<I> / <I>", "Math.floor(<I> / <I>)", "<I> / <I>", "="),
    ("I", "<I> // -<K>", "<I> / -<K>", "Math.trunc(<I> / -<K>)", "<I> / -<K>", "Math.floorDiv(<I>, -<K>)"),
    ("I", "<I> % <I>", "=", "=", "=", "="),
    ("I", "divmod(<I>, <K>)[1]", "<I>.remainder(<K>)", "<I> % <K>", "=", "Math.floorMod(<I>, <K>)"),
    ("I", "<I> & <I>", "=", "=", "=", "="),
    ("I", "<I> | <I>", "=", "=", "=", "="),
    ("I", "<I> ^ <I>", "=", "=", "=", "="),
    ("I", "<I> ^ <I> & <I> | <I> + <I> * <K>", "=", "=", "=", "="),
    ("I", "<I> << <K>", "=", "=", "(int)((unsigned)<I> << <K>)", "<I> << <K>"),
    ("I", "<I> >> <K>", "=", "=", "=", "="),
    ("I", "", "<I> >> -<K>", "<I> >>> <I>", "(int)((unsigned)<I> >> <K>)", "<I> >>> <I>"),
    ("I", "-<I>", "=", "=", "=", "="),
    ("I", "~<I>", "=", "=", "=", "="),
    ("I", "abs(<I>)", "<I>.abs", "Math.abs(<I>)", "abs(<I>)", "Math.abs(<I>)"),
    ("I", "min(<I>, <I>)", "[<I>, <I>].min", "Math.min(<I>, <I>)", "(short)<I>", "Math.min(<I>, <I>)"),
    ("I", "max(<I>, <I>, <I>)", "<I>.clamp(<I>, <I>)", "Math.max(<I>, <I>)", "(unsigned char)<I>", "(byte) <I>"),
    ("I", "round(<I>, -1)", "<I>.round(-1)", "Math.sign(<I>)", "(int)((long)<I> * <I>)",
     "(int) ((long) <I> * <I> >> 8)"),
    ("I", "<I> if <B> else <I>", "<B> ? <I> : <I>", "=", "=", "="),
    ("I", "<I> or <I>", "<I>.nonzero? || <I>", "<I> || <I>", "=", ""),
    ("I", "<B> + <I>", "<I> <=> <I>", "Number(<B>)", "<B> + <I>", "Integer.compare(<I>, <I>)"),
    ("I", "int(<F>)", "<F>.to_i", "Math.trunc(<F>)", "(int)<F>", "="),
    ("I", "round(<F>)", "<F>.round", "Math.round(<F>)", "(int)round(<F>)", "(int) Math.round(<F>)"),
    ("I", "math.ceil(<F>)", "<F>.ceil", "Math.ceil(<F>)", "(int)ceil(<F>)", "(int) Math.ceil(<F>)"),
    ("I", "helper(<I>, <I>)", "=", "=", "=", "="),
    ("I", "len(<S>)", "<S>.length", "=", "", "<S>.length()"),
    ("I", "<S>.find(<S>)", "<S>.index(<S>) || -1", "<S>.indexOf(<S>)", "", "<S>.indexOf(<S>)"),
    ("I", "len(<L>)", "<L>.size", "<L>.length", "", "<L>.length"),
    ("I", "<L>[<I>]", "<L>[<I>] || 7", "<L>[<I>] ?? 7", "", "<L>[<I>]"),
    ("I", "sum(<L>)", "<L>.sum", "<L>.reduce((p, q) => p + q, 0)", "", ""),
    ("I", "max(<L>)", "<L>.max.to_i", "<L>.indexOf(<I>)", "", ""),
    ("I", "{1: <I>, 2: <I>}[<I>]", "{ 1 => <I>, 2 => <I> }.fetch(<I>)", "", "", ""),
    ("F", "<F> + <F>", "=", "=", "=", "="),
    ("F", "<F> - <I>", "=", "=", "=", "="),
    ("F", "<F> * <F>", "=", "=", "=", "="),
    ("F", "<F> / <F>", "=", "=", "=", "="),
    ("F", "<F> % <F>", "=", "=", "fmod(<F>, <F>)", "<F> % <F>"),
    ("F", "<F> // <F>", "<F>.round(2)", "Math.floor(<F>)", "floor(<F>)", "Math.floor(<F>)"),
    ("F", "<I> / <I>", "<I>.to_f / <I>", "<I> / <I>", "(double)<I> / <I>", "="),
    ("F", "-<F>", "=", "=", "=", "="),
    ("F", "math.sqrt(<F>)", "Math.sqrt(<F>)", "=", "sqrt(<F>)", "Math.sqrt(<F>)"),
    ("F", "min(<F>, <F>)", "[<F>, <F>, <F>].sum", "Math.min(<F>, <F>)", "fabs(<F>)", "Math.max(<F>, <F>)"),
    ("F", "round(<F>, 2)", "<F>.abs", "Math.abs(<F>)", "(double)(float)<F>", "="),
    ("B", "<I> < <I>", "=", "=", "=", "="),
    ("B", "<I> == <I>", "=", "<I> === <I> + 0", "<I> == <I>", "="),
    ("B", "<F> >= <I>", "=", "=", "=", "="),
    ("B", "<F> != <F>", "=", "<F> !== <F> + 0", "<F> != <F>", "="),
    ("B", "<I> < <I> <= <I>", "<I>.between?(<I>, <I>)", "Number.isInteger(<F>)", "(unsigned)<I> < <I>", ""),
    ("B", "<I> in range(<I>, <I>)", "(<I>...<I>).cover?(<I>)", "", "", ""),
    ("B", "<B> and <B>", "<B> && <B>", "=", "=", "="),
    ("B", "<B> or <B> and <B>", "<B> or <B> and <B>", "<B> || <B> && <B>", "=", "="),
    ("B", "not <I>", "<I>.even?", "!<I>", "=", "!<B>"),
    ("B", "<S> == <S>", "=", "<S> === <S> + ''", "", "<S>.equals(<S>)"),
    ("B", "<S> < <S>", "=", "=", "", "<S>.isEmpty()"),
    ("B", "<S>.startswith(<S>)", "<S>.end_with?(<S>)", "<S>.includes(<S>)", "", "<S>.startsWith(<S>)"),
    ("B", "<I> in <L>", "<L>.include?(<I>)", "<L>.includes(<I>)", "", ""),
    ("B", "all(e > <I> for e in <L>)", "<L>.all? { |e| e > <I> }", "<L>.every(e => e > <I>)", "", ""),
    ("S", "<S> + <S>", "=", "=", "", "<S> + <S>"),
    ("S", "<S>[<I>:<I>]", "<S>[<I>..<I>].to_s", "<S>.slice(<I>, <I>)", "", "<S> + <I>"),
    ("S", "<S>[<I>]", "<S>[<I>, <I>].to_s", "<S>.substring(<I>, <I>)", "", "<S>.substring(<I>)"),
    ("S", "str(<I>)", "<I>.to_s", "String(<I> | 0)", "", "String.valueOf(<I>)"),
    ("S", "'%03d|%-4s' % (<I>, <S>)", "format('%03d|%-4s', <I>, <S>)", "", "", ""),
    ("S", "<S>.replace('a', <S>)", "<S>.gsub('a', 'bb')", "", "", ""),
    ("S", "<S>.zfill(4)", "<S>.reverse", "", "", ""),
    ("L", "<L> + [<I>]", "=", "<L>.concat([<I>])", "", ""),
    ("L", "<L>[<I>:<I>]", "<L>[<I>...<I>].to_a", "<L>.slice(<I>, <I>)", "", ""),
    ("L", "[e * <K> for e in <L> if e != <I>]", "<L>.reject { |e| e == <I> }.map { |e| e * <K> }",
     "<L>.filter(e => e !== <I> + 0).map(e => e * <K>)", "", ""),
    ("L", "sorted(<L>)[::-1]", "<L>.sort.reverse", "", "", ""),
]

# A line that is only a capital letter stands for a block.
STATEMENTS = [
    ("v = <I>", "=", "v = <I>;", "=", "="),
    ("v += <I>", "=", "v += <I>;", "=", "="),
    ("w = <F>", "=", "w = <F>;", "=", "="),
    ("if <B>:\nX", "if <B>\nX\nend", "if (<B>) {\nX\n}", "=", "="),
    ("if <B>:\nX\nelif <B>:\nX\nelse:\nX", "unless <B>\nX\nelse\nX\nend", "if (<B>) {\nX\n} else {\nX\n}", "=", "="),
    ("if <B>: return <R>", "return <R> if <B>", "if (<B>) return <R>;", "=", "="),
    ("if <B>: raise ValueError('no')", "raise ArgumentError, 'no' if <B>", "if (<B>) throw new RangeError('no');", "",
     'if (<B>) throw new IllegalStateException("no");'),
    ("for N in range(<I> % 4):\n  if <B>: continue\nX\n  if v > N: break",
     "(<I> % 4).times do |N|\n  next if <B>\nX\n  break if v > N\nend",
     "for (let N = 0; N < (a & 3); N++) {\n  if (<B>) continue;\nX\n  if (v > N) break;\n}",
     "for (int N = 0; N < (a & 3); N++) {\n  if (<B>) continue;\nX\n  if (v > N) break;\n}", "="),
    ("match <I> % 3:\n  case 0: v = <I>\n  case 1 | 2 if <B>: v -= 1",
     "case <I>\nwhen 0, 2 then v = <I>\nwhen 3..9\nX\nend",
     "switch (<I> % 3) {\ncase 0: v = <I>;\ncase 1: v++; break;\ndefault: v--;\n}", "=", "="),
    ("try:\nX\nexcept (ArithmeticError, IndexError):\n  v = 1\nfinally:\n  v += 2",
     "begin\nX\nrescue ZeroDivisionError, RangeError\n  v = 1\nensure\n  v += 2\nend",
     "try {\nX\n} catch {\n  v = 1;\n}", "", "try {\nX\n} catch (ArithmeticException N) {\n  v = 1;\n}"),
]

# The names of the types I, F, B, S and L; a function; a file.
FRAMES = {
    "python": (("int", "float", "bool", "str", "list[int]"),
               "def NAME(a: int, b: int, x: float, s: str, l: list[int]) -> TYPE:\n"
               "  v = a\n  w = x\nBODY\n  return RESULT\n",
               "import math\n\ndef helper(p, q):\n  return p - q if p > q else q\n\nFUNCTIONS"),
    "ruby": (("",) * 5,
             "# @param a [Integer]\n# @param b [Integer]\n# @param x [Float]\n# @param s [String]\n"
             "# @param l [Array<Integer>]\ndef NAME(a, b, x, s, l)\n  v = a\n  w = x\nBODY\n  RESULT\nend\n",
             "def helper(p, q)\n  p > q ? p - q : q\nend\n\nFUNCTIONS"),
    "typescript": (("number", "number", "boolean", "string", "number[]"),
                   "export function NAME(a: number, b: number, x: number, s: string, l: number[]): TYPE {\n"
                   "  let v = a, w = x;\nBODY\n  return RESULT;\n}\n",
                   "function helper(p: number, q: number): number { return p > q ? p - q : q; }\n\nFUNCTIONS"),
    "c": (("int", "double", "int", "", ""),
          "TYPE NAME(int a, int b, double x) {\n  int v = a;\n  double w = x;\nBODY\n  return RESULT;\n}\n",
          "#include <math.h>\n#include <stdlib.h>\n\nstatic int helper(int p, int q) { return p > q ? p - q : q; }\n\n"
          "FUNCTIONS"),
    "java": (("int", "double", "boolean", "String", "int[]"),
             "public static TYPE NAME(int a, int b, double x, String s, int[] l) {\n  int v = a;\n  double w = x;\n"
             "BODY\n  return RESULT;\n}\n",
             "public class Made {\n"
             "private static int helper(int p, int q) { return p > q ? p - q : q; }\n\nFUNCTIONS}\n"),
}
LEAVES = {"I": ["a", "b", "v", "v", "0", "1", "3", "(-2)", "100"], "F": ["x", "w", "0.5", "(-2.5)", "1e10"],
          "B": ["(a < b)", "(v > 0)"], "S": ["s", "s", '"a"', '""', '"-é"'], "L": ["l"], "K": ["1", "2", "3", "7"]}


def in_language(texts, language):
    at = LANGUAGES.index(language)
    while texts[at] == "=":
        at -= 1
    return texts[at]


class Generator:
    def __init__(self, language, seed):
        self.language = language
        self.random = random.Random(f"{language} {seed}")
        self.operations = [(row[0], text) for row in OPERATIONS if (text := in_language(row[1:], language))]
        self.statements = [text for row in STATEMENTS if (text := in_language(row, language))]
        self.result = "I"
        self.names = 0

    def filled(self, text, depth):
        return re.sub("<([IFBSLKR])>", lambda hole: self.expression(hole[1].replace("R", self.result), depth), text)

    def expression(self, kind, depth):
        choices = [text for result, text in self.operations if result == kind]
        if depth == 0 or not choices or self.random.random() < 0.25:
            return self.random.choice(LEAVES[kind])
        return "(" + self.filled(self.random.choice(choices), depth - 1) + ")"

    def block(self, depth):
        lines = []
        for _ in range(self.random.randint(1, 2)):
            self.names += 1
            text = self.random.choice([text for text in self.statements if depth > 0 or "\nX" not in text])
            for line in re.sub(r"\bN\b", f"n{self.names}", text).split("\n"):
                lines += self.block(depth - 1) if line == "X" else [self.filled(line, 1)]
        return ["  " + line for line in lines]

    def function(self, name):
        """The same function twice, in words that differ a little."""
        types, frame, _ = FRAMES[self.language]
        self.result = self.random.choice([kind for kind, _ in self.operations])
        body, result = "\n".join(self.block(1)), self.expression(self.result, 2)
        text = frame.replace("NAME", name).replace("TYPE", types["IFBSL".index(self.result)]).replace("BODY", body)
        return text.replace("RESULT", result), text.replace("RESULT", f"({result})")


def programs(language, seed, count):
    """Two files whose `count` functions are the same but for a pair of parentheses."""
    generator = Generator(language, seed)
    pairs = [generator.function(f"f{number}") for number in range(count)]
    return [FRAMES[language][2].replace("FUNCTIONS", "\n".join(side)) for side in zip(*pairs)]

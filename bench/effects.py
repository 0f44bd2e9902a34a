"""The CPU time of effect inference and of `tsc --noEmit`, on generated TypeScript of 25,000 and 100,000 lines."""

import resource
import subprocess
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
UNIT = """export interface Row@ { name: string; counts: number[] }
export function total@(rows: Row@[], limit: number): number {
  const kept = rows.filter((row) => row.name.trim().length > limit);
  let sum = CALLEE([], limit);
  for (const row of kept) {
    sum += row.counts.map((count) => count * 2).reduce((a, b) => a + b, 0);
  }
  if (sum < 0) console.warn("negative", sum);
  return sum;
}
"""


def write_project(folder: Path, files: int) -> None:
    (folder / "tsconfig.json").write_text('{"compilerOptions": {"strict": true, "target": "es2020", "types": []}}')
    for number in range(files):
        first = f'import {{ total49 as first }} from "./m{number - 1}";' if number else \
            "const first = (rows: never[], limit: number) => limit + Math.random();"
        units = [UNIT.replace("@", str(i)).replace("CALLEE", f"total{i - 1}" if i else "first") for i in range(50)]
        (folder / f"m{number}.ts").write_text(first + "\n" + "".join(units))


def seconds(folder: Path, *command: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    print("| Lines | `check` | `tsc` | Ratio |\n|---|---|---|---|")
    for files in (50, 200):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_project(folder, files)
            ours = seconds(folder, str(CHECKOUT / "build/bin/understudy"), "check", "--project", ".", "--infer")
            theirs = seconds(folder, str(CHECKOUT / "node_modules/.bin/tsc"), "--noEmit")
            print(f"| {files * 500:,} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()

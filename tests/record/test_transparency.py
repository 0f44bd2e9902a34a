"""A suite gives the same results with and without recording, also on threads and in child processes."""

import re
import subprocess

import pytest

# Each suite passes some tests, and fails one on purpose. It prints what it sees on lines that start with "saw".
PYTHON = {"lib.py": """
    import random
    def share(items, parts):
        items.sort()
        print("saw sharing", parts)
        return sum(items) // parts
    def roll(): return random.randrange(1000)
""", "suite.py": """
    import concurrent.futures as futures, random, subprocess, sys, unittest
    import lib
    class Suite(unittest.TestCase):
        def test_changes(self):
            items = [3, 1]
            print("saw", lib.share(items, 2), items)
        def test_errors(self): self.assertRaises(ZeroDivisionError, lib.share, [1], 0)
        def test_fails(self): self.assertEqual(lib.share([4], 4), 0)
        def test_seeds(self): random.seed(1); print("saw", lib.roll(), random.random())
        def test_workers(self):
            for pool in futures.ThreadPoolExecutor, futures.ProcessPoolExecutor:
                with pool(1) as workers:
                    print("saw", workers.submit(lib.share, [30], 5 + (pool is futures.ProcessPoolExecutor)).result())
            print("saw", subprocess.call([sys.executable, "-c", "import lib; exit(lib.share([21], 7))"]))
    result = unittest.main(exit=False).result
    print("saw", result.testsRun, [str(test) for test, _ in result.failures + result.errors])
    sys.exit(not result.wasSuccessful())
"""}
RUBY = {"lib.rb": """
    def share(items, parts)
      items.sort!
      puts "saw sharing #{parts}"
      items.sum / parts
    end
    def roll; rand(1000); end
""", "suite.rb": """
    require 'minitest/autorun'
    require_relative 'lib'
    $stdout.sync = true
    class Suite < Minitest::Test
      def self.test_order; :alpha; end
      def teardown; puts "saw #{name} #{failures.map(&:message)}"; end
      def test_changes; items = [3, 1]; puts "saw #{share(items, 2)} #{items}"; end
      def test_errors; assert_raises(ZeroDivisionError) { share([1], 0) }; end
      def test_fails; assert_equal 0, share([4], 4); end
      def test_seeds; srand(1); puts "saw #{roll} #{rand}"; end
      def test_workers
        puts "saw #{Thread.new { share([30], 5) }.value}"
        puts "saw #{Process.wait2(fork { exit!(share([30], 6)) })[1].exitstatus}"
        puts "saw #{system(RbConfig.ruby, '-r./lib', '-e', 'exit share([21], 7)')} #{$?.exitstatus}"
      end
    end
"""}
NODE = {"lib.js": """
    exports.share = (items, parts) => {
      items.sort();
      require('fs').writeSync(1, `saw sharing ${parts}\\n`);
      if (parts === 0) throw new RangeError('no parts');
      return items.reduce((sum, item) => sum + item) / parts;
    };
""", "suite.js": """
    const assert = require('assert'), { once } = require('events'), { test } = require('node:test');
    const { fork, spawnSync } = require('child_process'), { Worker } = require('worker_threads');
    const { share } = require('./lib');
    const saw = (...seen) => require('fs').writeSync(1, `saw ${JSON.stringify(seen)}\\n`);
    const child = (parts) => `process.exit(require('./lib').share([210], ${parts}))`;
    require('fs').writeFileSync('child.js', child(6));
    test('changes', () => { const items = [3, 1]; saw(share(items, 2), items, share.length, share.name); });
    test('errors', () => assert.throws(() => share([1], 0), RangeError));
    test('fails', () => assert.strictEqual(share([4], 4), 0));
    test('workers', async () => {
      saw(await once(new Worker(child(5), { eval: true }), 'exit'));
      saw(await once(fork('child.js'), 'exit'));
      saw(spawnSync(process.execPath, ['-e', child(7)]).status);
    });
"""}


def seen(output):
    """In no order, as processes flush when they like."""
    return sorted(re.findall(r"saw .*|^(?:not )?ok \d.*|^\d+ runs, .*", output, re.MULTILINE))


@pytest.mark.parametrize("interpreter, files", [("python3 -u", PYTHON), ("ruby", RUBY), ("node", NODE)],
                         ids=["python", "ruby", "node"])
def test_a_suite_sees_the_same(project, interpreter, files):
    library, suite = (project.write(name, text).name for name, text in files.items())
    project.boundary(f"legacy: {{require: [{library}]}}\nsubjects: {{Lib: }}")
    driver = ["sh", "-c", f'{interpreter} {suite} >seen.txt; echo "saw status $?" >>seen.txt']
    subprocess.run(driver, cwd=project.root, env=project.environment, check=True, stderr=subprocess.DEVNULL)
    alone = seen(project.read("seen.txt"))
    project.freeze("--explore", 0, "--", *driver)
    assert seen(project.read("seen.txt")) == alone and len(alone) > 10 and "saw status 1" in alone
    parts = [example["args"][1] for example in project.examples() if example["op"] == "share"]
    assert sorted(parts) == [0, 2, 4, 5, 6, 7]

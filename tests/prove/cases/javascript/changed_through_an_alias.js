// expect: inconclusive --types int --ints
exports.before = (n) => {
  const all = [n];
  const [alias] = [all];
  alias.push(n);
  return all.length;
};
exports.after = () => 2;

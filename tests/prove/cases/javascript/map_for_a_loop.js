// expect: same --types int[] --ints
exports.before = (prices) => {
  const doubled = [];
  for (const price of prices) {
    if (price > 0) doubled.push(price);
  }
  return doubled;
};
exports.after = (prices) => prices.filter((price) => price >= 1);

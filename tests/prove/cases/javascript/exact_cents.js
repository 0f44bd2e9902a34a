// expect: same --types int --money
exports.before = (price) => price * 0.9;
exports.after = (price) => price - price * 0.1;

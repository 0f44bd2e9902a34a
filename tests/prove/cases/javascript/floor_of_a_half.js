// expect: same --types int --ints --min 0 --max 2147483647
exports.before = (n) => Math.floor(n / 2);
exports.after = (n) => n >> 1;

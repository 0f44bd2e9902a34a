// expect: differ --types int --ints --min 0
exports.before = (n) => Math.floor(n / 2);
exports.after = (n) => n >> 1;

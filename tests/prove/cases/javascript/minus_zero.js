// expect: differ --types int --ints
exports.before = (n) => 0 - n;
exports.after = (n) => -n;

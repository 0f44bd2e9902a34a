// expect: inconclusive --types string
exports.before = (text) => /^a/.test(text);
exports.after = (text) => text.startsWith('a');

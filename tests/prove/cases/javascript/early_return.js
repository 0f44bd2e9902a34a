// expect: differ --types int --ints
function before(n) {
  let fee = 5;
  if (n * 3 + 1 === 3000004) fee = 0;
  return fee;
}

function after() {
  return 5;
}

module.exports = { before, after };

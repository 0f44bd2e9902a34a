'use strict';
// Two cheap functions, so that the benchmarks measure what is around them.

/** @param {string} text */
exports.words = (text) => text.toUpperCase().split(' ');

/** @param {{customer: {name: string}, items: {sku: string, price: number, count: number}[]}} order */
exports.invoice = (order) => {
  const lines = order.items.map((item) => ({ sku: item.sku, amount: item.price * item.count }));
  return { to: order.customer.name, lines, total: lines.reduce((sum, line) => sum + line.amount, 0) };
};

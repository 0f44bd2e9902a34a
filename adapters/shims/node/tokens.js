// Splits JavaScript into tokens, enough to find parameters, exports and branches where no parser is at hand.
'use strict';

/** @typedef {{text: string, at: number, depth: number, startsLine: boolean}} Token */

const GAP = /(?:\s+|\/\/.*|\/\*[^]*?\*\/|^#!.*)*/y;
const WORD = /[\w$#\u0080-\uffff]+/y;
const STRING = /"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'/y;
const PATTERN = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/\w*/y;
const TEMPLATE_PART = /[`}](?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)/y;
const OPERATOR = /\.\.\.|=>|[=!]==?|[<>]=|\+\+|--|\?\.(?!\d)|(?:&&|\|\||\?\?|[-+*/%&|^])=?|[^]/y;
const BEFORE_OPERAND = /^(?:return|typeof|case|in|of|void|delete|throw|else|do|yield|await)$/;

/** @param {string} text */
function isName(text) {
  return /^[A-Za-z_$\u0080-\uffff]/.test(text);
}

/** Whether an operator, rather than an operand, would follow this token. @param {string} text */
function endsOperand(text) {
  return /[\w$\u0080-\uffff)\]"'`]$|^\+\+$|^--$|^\/.+\/$/.test(text) && !BEFORE_OPERAND.test(text);
}

/**
 * A bracket has the depth of what surrounds it.
 * @param {string} source
 * @returns {Generator<Token>}
 */
function* tokens(source) {
  /** @type {string[]} */
  const open = [];
  let at = 0;
  let text = '';
  const match = (/** @type {RegExp} */ pattern) => {
    pattern.lastIndex = at;
    return pattern.test(source) ? source.slice(at, pattern.lastIndex) : '';
  };
  for (;;) {
    const gap = match(GAP);
    const startsLine = at === 0 || gap.includes('\n');
    at += gap.length;
    if (at >= source.length) return;
    const first = source[at];
    const closed = ')]}'.includes(first) ? open.pop() : '';
    if (first === '`' || closed === '${') text = match(TEMPLATE_PART) || first;
    else if (first === '/' && !endsOperand(text)) text = match(PATTERN) || first;
    else text = match(WORD) || match(STRING) || match(OPERATOR);
    yield { text, at, depth: open.length, startsLine };
    if (text === '(' || text === '[' || text === '{' || text.endsWith('${')) open.push(text.slice(-2));
    at += text.length;
  }
}

module.exports = { tokens, isName, endsOperand };

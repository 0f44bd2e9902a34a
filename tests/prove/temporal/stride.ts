// No action keeps the property by itself, but the two counters stay a multiple of 3 apart.
/* uneffect:state a: int */
/* uneffect:state b: int */
/* uneffect:init a = 0 */
/* uneffect:init b = 0 */
/* uneffect:action left: a' = a + 6 */
/* uneffect:action right: b' = b + 9 */
// expect: holds
/* uneffect:always apart: a - b !== 1 */
export {};

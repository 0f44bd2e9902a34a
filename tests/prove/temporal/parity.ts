/* uneffect:state a: int */
/* uneffect:state b: int */
/* uneffect:init a = 0 */
/* uneffect:init b = 0 */
/* uneffect:action grow: a' = a + b, b' = b + 1 */
/* uneffect:action undo: a' = 0 */
/* uneffect:action_when undo: b < 0 */
// expect: holds `undo` can never fire
/* uneffect:always positive: a >= 0 */
// expect: violated after 1,001 steps
/* uneffect:always small: b <= 1000 */
export {};

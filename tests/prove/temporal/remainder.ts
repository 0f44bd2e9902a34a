/* uneffect:state n: int */
/* uneffect:state r: int */
/* uneffect:init n = 1 */
/* uneffect:init r = 0 */
/* uneffect:action down: n' = n - 1, r' = n % 2 */
// expect: violated after 3 steps
/* uneffect:always natural: r >= 0 */
// expect: holds
/* uneffect:always bit: -1 <= r && r <= 1 */
export {};

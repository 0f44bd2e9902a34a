/* uneffect:state secret: int */
/* uneffect:state open: bool */
/* uneffect:init open = false */
/* uneffect:action guess: open' = secret === 4711 */
// expect: violated secret = 4711
/* uneffect:always shut: !open */
export {};

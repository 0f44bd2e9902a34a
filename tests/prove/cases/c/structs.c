// expect: same
typedef struct {
  int low, high;
} range;

static void order(int* a, int* b) {
  if (*a <= *b) return;
  int kept = *a;
  *a = *b;
  *b = kept;
}

static int spoil(range copy) { return copy.low = 0; }

range before(range given) {
  int low = given.low, high = given.high;
  order(&low, &high);
  range result;
  result.low = low;
  result.high = high;
  spoil(result);
  return result;
}

range after(range given) { return given.low > given.high ? (range){.high = given.low, .low = given.high} : given; }

// expect: holds
int halfway(int low, int high) {
  //@ requires 0 <= low && low <= high
  //@ ensures low <= \result && \result <= high
  return low + (high - low) / 2;
}

// expect: violated undefined
int mean(int low, int high) {
  //@ requires 0 <= low && low <= high
  return (low + high) / 2;
}

// expect: differ
int before(float ratio) { return ratio > 0.1; }

int after(float ratio) { return ratio > 0.1f; }

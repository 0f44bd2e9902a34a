// expect: differ
int before(const char* text) { return text && *text == '#'; }

int after(const char* text) { return text[0] == '#'; }

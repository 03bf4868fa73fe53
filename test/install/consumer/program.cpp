// A user's program in C++.
#include <arrayfire.h>

int main() { return af::sum<int>(af::range(5) * 2) == 20 ? 0 : 1; }

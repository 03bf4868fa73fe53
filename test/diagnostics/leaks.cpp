// For reports.py: leaks through the C++ API and the standard library.
#include <arrayfire.h>

namespace model {
std::vector<af::array> *history = new std::vector<af::array>;

void remember(const af::array &state) {
    history->push_back(af::exp(state) * 2); // product
    history->push_back(state);              // copy
}
} // namespace model

int main() try {
    model::remember(af::randu(37, 41));
    return 0;
} catch (const std::exception &) {
    return 1;
}

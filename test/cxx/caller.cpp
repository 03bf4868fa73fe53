// One of two shared objects that include the headers. It names the classes first, as programs do.
namespace af {
class array;
class dim4;
} // namespace af

#include <af/gfor.h>

AFAPI af::array batched(const af::array &a, af::batchFunc_t function) {
    return batchFunc(a, a, function);
}

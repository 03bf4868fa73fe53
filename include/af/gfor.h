/**
 * @file
 * Loops whose passes all run at once.
 */
#include <af/cxx.h>

#if defined(AF_CXX) && !defined(AF_GFOR_H)
#define AF_GFOR_H

namespace af {
namespace af_detail {

// Visible, so that a program's shared objects have one between them.
AFAPI inline bool &gfor_flag() {
    static thread_local bool flag = false;
    return flag;
}

// Sets the flag for its lifetime, however that ends.
class gfor_scope {
  public:
    gfor_scope() : outer_(gfor_flag()) { gfor_flag() = true; }
    gfor_scope(const gfor_scope &) = delete;
    ~gfor_scope() { gfor_flag() = outer_; }

    bool waiting() const { return waiting_; }
    bool enter() {
        const bool first = waiting_;
        waiting_ = false;
        return first;
    }

  private:
    bool outer_, waiting_ = true;
};

} // namespace af_detail

/** Whether this thread is in a gfor loop. Shapes broadcast either way. */
inline bool gforGet() { return af_detail::gfor_flag(); }
inline void gforSet(bool inside) { af_detail::gfor_flag() = inside; }
inline bool gforToggle() { return af_detail::gfor_flag() = !gforGet(); }

using batchFunc_t = array (*)(const array &lhs, const array &rhs);

inline array batchFunc(const array &lhs, const array &rhs, batchFunc_t function) {
    const af_detail::gfor_scope batched;
    return function(lhs, rhs);
}

} // namespace af

/**
 * `gfor(seq i, n) body` runs the body once, with the passes along dimension 3 of whatever `i`
 * indexes. The arguments after the first are those of af::seq.
 */
#define gfor(variable, ...)                                                                        \
    for (::af::af_detail::gfor_scope af_gfor_; af_gfor_.waiting();)                                \
        for (variable = ::af::seq(::af::seq(__VA_ARGS__), true); af_gfor_.enter();)

#endif

/**
 * @file
 * How the C++ functions call the C ones.
 */
#ifndef AF_CPP_CALLS_HPP
#define AF_CPP_CALLS_HPP

namespace af {
namespace af_detail {

template <typename T> const T &raw(const T &value) { return value; }
inline af_array raw(const array &value) { return value.get(); }

template <typename... Parameters, typename... Arguments>
void call(af_err (*function)(Parameters...), const Arguments &...arguments) {
    check(function(af_detail::raw(arguments)...));
}

// For a function whose first parameter is its result.
template <typename Result, typename... Parameters, typename... Arguments>
Result get(af_err (*function)(Result *, Parameters...), const Arguments &...arguments) {
    Result result{};
    check(function(&result, af_detail::raw(arguments)...));
    return result;
}

template <typename... Parameters, typename... Arguments>
array make(af_err (*function)(af_array *, Parameters...), const Arguments &...arguments) {
    af_array result = nullptr;
    check(function(&result, af_detail::raw(arguments)...));
    return array(result);
}

// An output argument. The array changes only after a call that succeeds, so it may be an input too.
class into {
  public:
    explicit into(array &target) : target_(target) {}
    into(const into &) = delete;
    ~into() {
        if (result_) target_.set(result_);
    }
    operator af_array *() const { return &result_; }

  private:
    array &target_;
    mutable af_array result_ = nullptr;
};

// A negative dimension means the first that is longer than 1.
inline int dimension(const array &in, dim_t dim) {
    if (dim >= 0) return dim < INT_MAX ? static_cast<int>(dim) : INT_MAX;
    const dim4 dims = in.dims();
    return dims[0] > 1 ? 0 : dims[1] > 1 ? 1 : dims[2] > 1 ? 2 : dims[3] > 1 ? 3 : 0;
}

inline array filled(const number &value, const dim4 &dims, dtype type) {
    return array(value.fill(AF_MAX_DIMS, dims, type));
}

template <typename T> struct from_parts {
    static T of(double real, double) { return static_cast<T>(real); }
};
template <typename T> struct from_parts<std::complex<T>> {
    static std::complex<T> of(double real, double imag) {
        return {static_cast<T>(real), static_cast<T>(imag)};
    }
};
template <> struct from_parts<cfloat> {
    static cfloat of(double real, double imag) {
        return {static_cast<float>(real), static_cast<float>(imag)};
    }
};
template <> struct from_parts<cdouble> {
    static cdouble of(double real, double imag) { return {real, imag}; }
};
template <> struct from_parts<half> {
    static half of(double real, double) { return filled(real, 1, f16).scalar<half>(); }
};

// For a function whose first two parameters are the parts of its result.
template <typename T, typename... Parameters, typename... Arguments>
T get_number(af_err (*function)(double *, double *, Parameters...), const Arguments &...arguments) {
    double real = 0, imag = 0;
    check(function(&real, &imag, af_detail::raw(arguments)...));
    return from_parts<T>::of(real, imag);
}

// Owns a handle of another kind than af_array.
template <af_err (*release)(void *)> class owner {
  public:
    explicit owner(void *handle) noexcept : handle_(handle) {}
    owner(owner &&other) noexcept : handle_(other.handle_) { other.handle_ = nullptr; }
    owner &operator=(owner &&other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~owner() {
        if (handle_) release(handle_);
    }
    void *get() const noexcept { return handle_; }

  private:
    void *handle_;
};

// The same for a kind that can be retained.
template <af_err (*release)(void *), af_err (*retain)(void **, void *)>
class sharer : public owner<release> {
  public:
    using owner<release>::owner;
    sharer(const sharer &other) : owner<release>(af_detail::get(retain, other.get())) {}
    sharer(sharer &&) noexcept = default;
    sharer &operator=(sharer other) noexcept {
        owner<release>::operator=(std::move(other));
        return *this;
    }
};

} // namespace af_detail
} // namespace af

// Gives a function of a dim4 and a type the forms that take one to four extents.
#define AF_BY_EXTENTS(name)                                                                        \
    inline array name(dim_t d0, dtype type = f32) { return name(dim4(d0), type); }                 \
    inline array name(dim_t d0, dim_t d1, dtype type = f32) { return name(dim4(d0, d1), type); }   \
    inline array name(dim_t d0, dim_t d1, dim_t d2, dtype type = f32) {                            \
        return name(dim4(d0, d1, d2), type);                                                       \
    }                                                                                              \
    inline array name(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type = f32) {                  \
        return name(dim4(d0, d1, d2, d3), type);                                                   \
    }

#endif

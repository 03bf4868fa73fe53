/**
 * @file
 * Allocation in C++.
 */
#include <af/cxx.h>

#ifndef AF_MEMORY_HPP
#define AF_MEMORY_HPP

namespace af {

namespace af_detail {

inline dim_t bytes_of(size_t elements, size_t size) {
    if (elements > static_cast<size_t>(LLONG_MAX) / size) {
        throw exception(AF_ERR_SIZE, std::to_string(elements) + " elements of " +
                                         std::to_string(size) + " bytes overflow a size");
    }
    return static_cast<dim_t>(elements) * static_cast<dim_t>(size);
}

inline void *allocate(af_err (*function)(void **, dim_t), size_t elements, size_t size) {
    void *pointer = nullptr;
    check(function(&pointer, bytes_of(elements, size)));
    return pointer;
}

} // namespace af_detail

/** Device memory from af_alloc_device(), for af::free(). On OpenCL it points to a cl_mem. */
inline void *alloc(size_t elements, dtype type) {
    return af_detail::allocate(af_alloc_device, elements, af_detail::size_of(type));
}

/** The same for elements of T. */
template <typename T> T *alloc(size_t elements) {
    return static_cast<T *>(af_detail::allocate(af_alloc_device, elements, sizeof(T)));
}

/** Device memory from af_alloc_device_v2(), for af::freeV2(). On OpenCL it is a cl_mem. */
inline void *allocV2(size_t bytes) { return af_detail::allocate(af_alloc_device_v2, bytes, 1); }

/** Pinned host memory, for af::freePinned(). */
inline void *pinned(size_t elements, dtype type) {
    return af_detail::allocate(af_alloc_pinned, elements, af_detail::size_of(type));
}

/** The same for elements of T, which are not constructed. */
template <typename T> T *pinned(size_t elements) {
    return static_cast<T *>(af_detail::allocate(af_alloc_pinned, elements, sizeof(T)));
}

/** Ordinary host memory, for af::freeHost(). */
inline void *allocHost(size_t elements, dtype type) {
    return af_detail::allocate(af_alloc_host, elements, af_detail::size_of(type));
}

/** The same for elements of T, which are not constructed. */
template <typename T> T *allocHost(size_t elements) {
    return static_cast<T *>(af_detail::allocate(af_alloc_host, elements, sizeof(T)));
}

/** Frees what af::alloc() gave. */
inline void free(const void *ptr) { af_detail::check(af_free_device(const_cast<void *>(ptr))); }

/** Frees what af::allocV2() gave. */
inline void freeV2(const void *ptr) {
    af_detail::check(af_free_device_v2(const_cast<void *>(ptr)));
}

/** Frees what af::pinned() gave. */
inline void freePinned(const void *ptr) {
    af_detail::check(af_free_pinned(const_cast<void *>(ptr)));
}

/** Frees what af::allocHost() gave, or a string from libaf. */
inline void freeHost(const void *ptr) { af_detail::check(af_free_host(const_cast<void *>(ptr))); }

/** Returns the active device's cached memory to the system. */
inline void deviceGC() { af_detail::check(af_device_gc()); }

/** An afx_scope that ends with this object. Its pointers are buffers: on OpenCL, cl_mem objects. */
class scope {
  public:
    /** Begins a scope on the active device. */
    explicit scope(const std::string &name) {
        af_detail::check(afx_scope_begin(&handle_, name.c_str(), nullptr));
    }

    /** Begins a scope inside another. */
    scope(const std::string &name, const scope &parent) {
        af_detail::check(afx_scope_begin(&handle_, name.c_str(), parent.handle_));
    }

    /** Takes over another's scope. */
    scope(scope &&other) noexcept : handle_(other.handle_) { other.handle_ = nullptr; }
    scope(const scope &) = delete;
    scope &operator=(const scope &) = delete;

    /** Ends the scope. To hear of a failure in the queued work, call sync() first. */
    ~scope() { afx_scope_end(handle_); }

    /** A buffer for elements of T. */
    template <typename T> T *alloc(size_t elements) {
        void *buffer = nullptr;
        af_detail::check(
            afx_scope_alloc(&buffer, handle_, af_detail::bytes_of(elements, sizeof(T))));
        return static_cast<T *>(buffer);
    }

    /** A buffer that holds a copy of the host's elements. */
    template <typename T> T *replicate(const T *host, size_t elements) {
        void *buffer = nullptr;
        const dim_t bytes = af_detail::bytes_of(elements, sizeof(T));
        af_detail::check(afx_scope_replicate(&buffer, handle_, host, bytes));
        return static_cast<T *>(buffer);
    }

    /**
     * Owns the handles that this thread makes from now on, as afx_scope_own_arrays() does. An
     * af::array that outlives the scope must be kept; otherwise using it throws, though it can
     * still be assigned to and destroyed.
     */
    void own_arrays() { af_detail::check(afx_scope_own_arrays(handle_)); }

    /** Lets an array outlive the scope, as afx_scope_keep() does. */
    void keep(af_array handle) { af_detail::check(afx_scope_keep(handle_, handle)); }

    /** The same for an af::array. A copy of it that is made in the scope needs keeping too. */
    void keep(const array &value) { keep(value.get()); }

    /** The same for a result, as in `return step.keep(a + b);`. */
    array keep(array &&value) {
        keep(value.get());
        return std::move(value);
    }

    /** Waits for the queued work. */
    void sync() { af_detail::check(afx_scope_sync(handle_)); }

    /** The handle, for the C functions. */
    afx_scope get() const noexcept { return handle_; }

  private:
    afx_scope handle_ = nullptr;
};

} // namespace af

#endif

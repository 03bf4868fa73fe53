/**
 * @file
 * The members that an array and an indexed part of one have in common.
 */
#ifndef AF_CPP_MEMBERS_HPP
#define AF_CPP_MEMBERS_HPP

struct _cl_mem;

namespace af {

// In a namespace of its own, so that argument-dependent lookup finds nothing of `af_detail`.
namespace shared_members {

/** What can be asked of an af::array or an af::array::array_proxy, which is `Self`. */
template <typename Self, typename Array> class readable {
  public:
    dim4 dims() const {
        const Array &value = self();
        dim4 all;
        af_detail::check(af_get_dims(&all[0], &all[1], &all[2], &all[3], value.get()));
        return all;
    }
    dim_t dims(unsigned dim) const { return dim < AF_MAX_DIMS ? dims()[dim] : 1; }
    unsigned numdims() const { return ask(af_get_numdims); }
    dim_t elements() const { return ask(af_get_elements); }
    dtype type() const { return ask(af_get_type); }
    size_t bytes() const { return static_cast<size_t>(elements()) * af_detail::size_of(type()); }
    size_t allocated() const { return ask(af_get_allocated_bytes); }

    bool isbool() const { return ask(af_is_bool); }
    bool iscolumn() const { return ask(af_is_column); }
    bool iscomplex() const { return ask(af_is_complex); }
    bool isdouble() const { return ask(af_is_double); }
    bool isempty() const { return ask(af_is_empty); }
    bool isfloating() const { return ask(af_is_floating); }
    bool ishalf() const { return ask(af_is_half); }
    bool isinteger() const { return ask(af_is_integer); }
    bool isreal() const { return ask(af_is_real); }
    bool isrealfloating() const { return ask(af_is_realfloating); }
    bool isrow() const { return ask(af_is_row); }
    bool isscalar() const { return ask(af_is_scalar); }
    bool issingle() const { return ask(af_is_single); }
    bool issparse() const { return ask(af_is_sparse); }
    bool isvector() const { return ask(af_is_vector); }

    Array copy() const { return Array(ask(af_copy_array)); }
    Array as(dtype to) const { return Array(ask(af_cast, to)); }
    Array T() const { return Array(ask(af_transpose, false)); } /**< The transpose. */
    Array H() const { return Array(ask(af_transpose, true)); }  /**< The conjugate transpose. */
    Array operator!() const { return Array(ask(af_not)); }
    Array operator~() const { return Array(ask(af_bitnot)); }
    Array operator-() const {
        const Array &value = self();
        const Array zero(af_detail::number(0).fill(AF_MAX_DIMS, value.dims(), value.type()));
        return zero - value;
    }

    int nonzeros() const {
        const Array &value = self();
        double count = 0, imag = 0;
        af_detail::check(af_count_all(&count, &imag, value.get()));
        return count < INT_MAX ? static_cast<int>(count) : INT_MAX;
    }

    void eval() const { tell(af_eval); }

    /** Copies every element to `data`. */
    void host(void *data) const {
        const Array &value = self();
        af_detail::check(af_get_data_ptr(data, value.get()));
    }

    /** A copy of every element, for freeHost(). Another type than the array's is AF_ERR_TYPE. */
    template <typename Element> Element *host() const {
        const Array &value = self();
        expect<Element>(value, "host");
        void *data = nullptr;
        af_detail::check(af_alloc_host(&data, static_cast<dim_t>(value.bytes())));
        try {
            value.host(data);
        } catch (...) {
            af_free_host(data);
            throw;
        }
        return static_cast<Element *>(data);
    }

    /** The first element. Another type than the array's is AF_ERR_TYPE. */
    template <typename Element> Element scalar() const {
        const Array &value = self();
        expect<Element>(value, "scalar");
        Element first{};
        af_detail::check(af_get_scalar(&first, value.get()));
        return first;
    }

    /** af_get_device_ptr(), until unlock(). `device<cl_mem>()` is for the caller to `delete`. */
    template <typename Element> Element *device() const {
        return pointer_as(ask(af_get_device_ptr), static_cast<Element *>(nullptr));
    }
    void lock() const { tell(af_lock_array); }
    void unlock() const { tell(af_unlock_array); }
    bool isLocked() const { return ask(af_is_locked_array); }

  private:
    const Self &self() const { return static_cast<const Self &>(*this); }

    template <typename Answer, typename... Rest>
    Answer ask(af_err (*function)(Answer *, af_array, Rest...), Rest... rest) const {
        const Array &value = self();
        Answer answer{};
        af_detail::check(function(&answer, value.get(), rest...));
        return answer;
    }

    void tell(af_err (*function)(af_array)) const {
        const Array &value = self();
        af_detail::check(function(value.get()));
    }

    template <typename Element> static void expect(const Array &value, const char *member) {
        static const char names[][4] = {"f32", "c32", "f64", "c64", "b8",  "s32", "u32",
                                        "u8",  "s64", "u64", "s16", "u16", "f16", "s8"};
        const dtype wanted = af_detail::type_of<Element>(), actual = value.type();
        if (wanted == actual) return;
        throw exception(AF_ERR_TYPE, std::string("af::array::") + member + ": " + names[wanted] +
                                         " was asked for, but the array is " + names[actual] +
                                         "; convert it with as()");
    }

    template <typename Element> static Element *pointer_as(void *memory, Element *) {
        return static_cast<Element *>(memory);
    }
    static _cl_mem **pointer_as(void *memory, _cl_mem **) {
        return new _cl_mem *(static_cast<_cl_mem *>(memory));
    }
};

} // namespace shared_members
} // namespace af

#endif

/**
 * @file
 * The array, and the proxy that indexing it gives.
 */
#ifndef AF_CPP_ARRAY_HPP
#define AF_CPP_ARRAY_HPP

// A number on the right takes the type of the left side.
#define AF_COMPOUND_ASSIGNMENTS(Self)                                                              \
    Self &operator+=(const array &rhs) { return update(af_add, rhs); }                             \
    Self &operator-=(const array &rhs) { return update(af_sub, rhs); }                             \
    Self &operator*=(const array &rhs) { return update(af_mul, rhs); }                             \
    Self &operator/=(const array &rhs) { return update(af_div, rhs); }                             \
    template <typename Number, af_detail::if_number<Number> = 0>                                   \
    Self &operator+=(const Number &rhs) {                                                          \
        return update(af_add, rhs);                                                                \
    }                                                                                              \
    template <typename Number, af_detail::if_number<Number> = 0>                                   \
    Self &operator-=(const Number &rhs) {                                                          \
        return update(af_sub, rhs);                                                                \
    }                                                                                              \
    template <typename Number, af_detail::if_number<Number> = 0>                                   \
    Self &operator*=(const Number &rhs) {                                                          \
        return update(af_mul, rhs);                                                                \
    }                                                                                              \
    template <typename Number, af_detail::if_number<Number> = 0>                                   \
    Self &operator/=(const Number &rhs) {                                                          \
        return update(af_div, rhs);                                                                \
    }

// A const array gives const proxies, which cannot be assigned to.
#define AF_PARTS(qualifier)                                                                        \
    inline qualifier array_proxy row(int position) qualifier;                                      \
    inline qualifier array_proxy col(int position) qualifier;                                      \
    inline qualifier array_proxy slice(int position) qualifier;                                    \
    inline qualifier array_proxy rows(int first, int last) qualifier;                              \
    inline qualifier array_proxy cols(int first, int last) qualifier;                              \
    inline qualifier array_proxy slices(int first, int last) qualifier;

namespace af {

namespace af_detail {
using binary_function = af_err (*)(af_array *, af_array, af_array, bool);
} // namespace af_detail

/**
 * Owns one af_array. It behaves as a value: a copy shares the data until either is assigned to.
 * One that has been moved from can only be assigned to, copied or destroyed.
 */
class AFAPI array : public shared_members::readable<array, array> {
    struct literal_zero;

  public:
    class array_proxy;

    /** An empty f32 array. */
    array() { af_detail::check(af_create_handle(&handle_, 0, nullptr, f32)); }

    /** The same from a literal 0, as in older programs' `return 0;`. */
    array(literal_zero *) : array() {}

    /** Takes over a handle. */
    explicit array(std::nullptr_t) noexcept {}
    explicit array(af_array handle) noexcept : handle_(handle) {}

    /** An array whose elements are unspecified. */
    explicit array(const dim4 &dims, dtype type = f32) {
        af_detail::check(af_create_handle(&handle_, AF_MAX_DIMS, dims.get(), type));
    }
    explicit array(dim_t d0, dtype type = f32) : array(dim4(d0), type) {}
    explicit array(dim_t d0, dim_t d1, dtype type = f32) : array(dim4(d0, d1), type) {}
    explicit array(dim_t d0, dim_t d1, dim_t d2, dtype type = f32)
        : array(dim4(d0, d1, d2), type) {}
    explicit array(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type = f32)
        : array(dim4(d0, d1, d2, d3), type) {}

    /** Copies column-major host data, or adopts device memory as af_device_array() does. */
    template <typename Element> array(const dim4 &dims, const Element *data, source from = afHost) {
        const dtype type = af_detail::type_of<Element>();
        af_detail::check(from == afDevice
                             ? af_device_array(&handle_, const_cast<Element *>(data), AF_MAX_DIMS,
                                               dims.get(), type)
                             : af_create_array(&handle_, data, AF_MAX_DIMS, dims.get(), type));
    }
    template <typename Element>
    array(dim_t d0, const Element *data, source from = afHost) : array(dim4(d0), data, from) {}
    template <typename Element>
    array(dim_t d0, dim_t d1, const Element *data, source from = afHost)
        : array(dim4(d0, d1), data, from) {}
    template <typename Element>
    array(dim_t d0, dim_t d1, dim_t d2, const Element *data, source from = afHost)
        : array(dim4(d0, d1, d2), data, from) {}
    template <typename Element>
    array(dim_t d0, dim_t d1, dim_t d2, dim_t d3, const Element *data, source from = afHost)
        : array(dim4(d0, d1, d2, d3), data, from) {}

    /** A column of these values. */
    template <typename Element, af_detail::only_if<std::is_arithmetic<Element>::value> = 0>
    array(std::initializer_list<Element> values)
        : array(dim4(static_cast<dim_t>(values.size())), values) {}

    /** These values, column by column. Too few are AF_ERR_SIZE. */
    template <typename Element, af_detail::only_if<std::is_arithmetic<Element>::value> = 0>
    array(const dim4 &dims, std::initializer_list<Element> values)
        : array(dims, enough(dims, values)) {}

    /** The elements of `other` in another shape. */
    array(const array &other, const dim4 &dims) {
        af_detail::check(af_moddims(&handle_, other.handle_, AF_MAX_DIMS, dims.get()));
    }
    array(const array &other, dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1)
        : array(other, dim4(d0, d1, d2, d3)) {}

    array(const array &other) : readable() {
        if (other.handle_) af_detail::check(af_retain_array(&handle_, other.handle_));
    }
    array(array &&other) noexcept : handle_(other.surrender()) {}
    ~array() {
        if (af_array handle = surrender()) af_release_array(handle);
    }

    array &operator=(const array &other) { return *this = array(other); }
    array &operator=(array &&other) noexcept {
        if (this != &other) set(other.surrender());
        return *this;
    }

    /** Sets every element, and keeps the shape and type. */
    template <typename Number, af_detail::if_number<Number> = 0>
    array &operator=(const Number &value) {
        return *this = filled(value);
    }
    AF_COMPOUND_ASSIGNMENTS(array)

    /** Lends the handle. */
    af_array get() const noexcept { return handle_; }

    /** Releases the handle, and takes over another. */
    void set(af_array handle) noexcept {
        if (handle_ && handle_ != handle) af_release_array(handle_);
        handle_ = handle;
    }

    template <typename Element> void write(const Element *data, size_t size, source from = afHost) {
        af_detail::check(af_write_array(handle_, data, size, from));
    }

    /** One index counts through all elements. A row stays a row. */
    inline array_proxy operator()(const index &i);
    inline const array_proxy operator()(const index &i) const;
    inline array_proxy operator()(const index &i, const index &j, const index &k = span,
                                  const index &l = span);
    inline const array_proxy operator()(const index &i, const index &j, const index &k = span,
                                        const index &l = span) const;
    AF_PARTS()
    AF_PARTS(const)

  private:
    struct anchor;

    template <typename Element>
    static const Element *enough(const dim4 &dims, const std::initializer_list<Element> &values) {
        if (static_cast<dim_t>(values.size()) >= dims.elements()) return values.begin();
        throw exception(AF_ERR_SIZE, "af::array: the shape has " + std::to_string(dims.elements()) +
                                         " elements, but the list has " +
                                         std::to_string(values.size()));
    }

    array filled(const af_detail::number &value) const {
        return array(value.fill(AF_MAX_DIMS, dims(), type()));
    }
    array &update(af_detail::binary_function function, const af_detail::number &rhs) {
        return update(function, filled(rhs));
    }
    array &update(af_detail::binary_function function, const array &rhs) {
        af_array result = nullptr;
        af_detail::check(function(&result, handle_, rhs.handle_, true));
        set(result);
        return *this;
    }

    af_array surrender() noexcept {
        if (__atomic_load_n(&anchor_, __ATOMIC_ACQUIRE)) leave_anchor();
        af_array handle = handle_;
        handle_ = nullptr;
        return handle;
    }
    inline anchor *hold_anchor() const;
    inline void leave_anchor() noexcept;

    af_array handle_ = nullptr;
    mutable anchor *anchor_ = nullptr; // made by the first proxy
};

// How proxies reach their array. They hold no handle to it, which would turn each write into a
// copy. If the array ends or is moved from while they live, its value stays here.
struct array::anchor {
    explicit anchor(array *owner) : target(owner) {}
    void hold() noexcept { __atomic_add_fetch(&holders, 1, __ATOMIC_RELAXED); }
    void drop() noexcept {
        if (__atomic_sub_fetch(&holders, 1, __ATOMIC_ACQ_REL) == 0) delete this;
    }

    array *target;
    array orphan{nullptr};
    int holders = 1;
};

// Threads may index one const array at once. <atomic> is avoided: in C++20 it declares ::sync(),
// which makes af::sync() ambiguous under `using namespace af`.
inline array::anchor *array::hold_anchor() const {
    anchor *held = __atomic_load_n(&anchor_, __ATOMIC_ACQUIRE);
    if (!held) {
        anchor *made = new anchor(const_cast<array *>(this));
        if (__atomic_compare_exchange_n(&anchor_, &held, made, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            held = made;
        else delete made;
    }
    held->hold();
    return held;
}

inline void array::leave_anchor() noexcept {
    anchor *held = anchor_;
    anchor_ = nullptr;
    // If that fails, the proxies have a null handle, and throw when they are used.
    if (__atomic_load_n(&held->holders, __ATOMIC_ACQUIRE) > 1)
        af_retain_array(&held->orphan.handle_, handle_);
    held->target = &held->orphan;
    held->drop();
}

/**
 * A part of an array, to read or to assign to. It shows the array's value at the time of use, and
 * may outlive the array. A part of a part belongs to a copy.
 */
class AFAPI array::array_proxy : public shared_members::readable<array_proxy, array> {
  public:
    using indexed_type = array;

    /** From four indices, which it retains. If `linear`, the first counts through all elements. */
    array_proxy(array &parent, const af_index_t *indices, bool linear = false)
        : array_proxy(parent, linear, index(indices[0]), index(indices[1]), index(indices[2]),
                      index(indices[3])) {}
    array_proxy(const array_proxy &other)
        : readable(), indices_{other.indices_[0], other.indices_[1], other.indices_[2],
                               other.indices_[3]},
          linear_(other.linear_), anchor_(other.anchor_) {
        anchor_->hold();
    }
    array_proxy(array_proxy &&other) noexcept
        : indices_{std::move(other.indices_[0]), std::move(other.indices_[1]),
                   std::move(other.indices_[2]), std::move(other.indices_[3])},
          linear_(other.linear_), anchor_(other.anchor_), lent_(std::move(other.lent_)) {
        anchor_->hold();
    }
    ~array_proxy() { anchor_->drop(); }

    inline operator array() const;

    /** Lends a handle to the part's present value, which lasts as long as the proxy. */
    af_array get() const {
        lent_.push_back(*this);
        return lent_.back().get();
    }

    /** Writes to the array: in place, unless something else shares its data. */
    inline array_proxy &operator=(const array &value);
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it reads before it writes
    array_proxy &operator=(const array_proxy &other) { return *this = array(other); }
    template <typename Number, af_detail::if_number<Number> = 0>
    array_proxy &operator=(const Number &value) {
        return *this = array(af_detail::number(value).fill(1, dim4(1), anchor_->target->type()));
    }
    AF_COMPOUND_ASSIGNMENTS(array_proxy)
    AF_PARTS()
    AF_PARTS(const)

  private:
    friend class array;
    struct selection;

    array_proxy(const array &parent, bool linear, const index &i, const index &j, const index &k,
                const index &l)
        : indices_{i, j, k, l}, linear_(linear), anchor_(parent.hold_anchor()) {}

    template <typename Operand>
    array_proxy &update(af_detail::binary_function function, const Operand &rhs) {
        array part = *this;
        return *this = part.update(function, rhs);
    }

    index indices_[AF_MAX_DIMS];
    bool linear_;
    anchor *anchor_;
    mutable std::vector<array> lent_;
};

} // namespace af

#undef AF_COMPOUND_ASSIGNMENTS
#undef AF_PARTS

#endif

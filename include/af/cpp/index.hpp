/**
 * @file
 * Reading and writing through indices.
 */
#ifndef AF_CPP_INDEX_HPP
#define AF_CPP_INDEX_HPP

namespace af {

inline seq::operator array() const {
    const double steps = s.step == 0 ? s.begin == s.end : (s.end - s.begin + s.step) / s.step;
    const dim_t length = steps >= 1e18 ? LLONG_MAX : steps >= 1 ? static_cast<dim_t>(steps) : 0;
    return s.begin + s.step * (m_gfor ? range(dim4(1, 1, 1, length), 3) : range(length));
}

inline index::index(const array &positions) : index_() {
    index_.idx.arr = af_detail::get(positions.isbool() ? af_where : af_retain_array, positions);
}

// The indices as the C functions take them. A gfor loop's passes lie along `loop` in the array, and
// along the last dimension in the values that the loop's body sees.
struct array::array_proxy::selection {
    explicit selection(const array_proxy &proxy) : whole(*proxy.anchor_->target) {
        for (int d = 0; d < AF_MAX_DIMS; d++) indices[d] = proxy.indices_[d].get();
        if (proxy.linear_) {
            const dim4 dims = whole.dims();
            const unsigned rank = af_detail::rank_of(dims);
            if (rank > 1 && dims[rank - 1] == dims.elements())
                std::swap(indices[0], indices[rank - 1]);
            else count = 1;
        }
        for (int d = count - 1; d >= 0; d--) loop = indices[d].isBatch ? d : loop;
    }

    array read() const { return af_detail::make(af_index_gen, whole, count, &indices[0]); }

    void write(const array &value) const {
        af_array same = whole.get();
        af_detail::call(af_assign_gen, &same, whole, count, &indices[0], value);
    }

    array with_passes_swapped(const array &value) const {
        unsigned order[] = {0, 1, 2, 3};
        std::swap(order[loop], order[3]);
        return reorder(value, order[0], order[1], order[2], order[3]);
    }

    // A value that does not depend on the loop stays as it is, and broadcasts to every pass.
    array for_every_pass(const array &value) const {
        const dim4 wanted = read().dims(), dims = value.dims();
        const unsigned along = static_cast<unsigned>(loop);
        const bool varies =
            dims[3] == wanted[along] && (dims[along] == wanted[3] || dims[along] == 1);
        return varies ? with_passes_swapped(value) : value;
    }

    const array &whole;
    af_index_t indices[AF_MAX_DIMS];
    int count = AF_MAX_DIMS, loop = -1;
};

inline array::array_proxy::operator array() const {
    const selection part(*this);
    return part.loop < 0 ? part.read() : part.with_passes_swapped(part.read());
}

inline array::array_proxy &array::array_proxy::operator=(const array &value) {
    const selection part(*this);
    if (part.loop < 0) part.write(value);
    else part.write(part.for_every_pass(value));
    return *this;
}

#define AF_PART(qualifier, name, names, ...)                                                       \
    inline qualifier array::array_proxy array::name(int position) qualifier {                      \
        const index i(position);                                                                   \
        return (*this)(__VA_ARGS__);                                                               \
    }                                                                                              \
    inline qualifier array::array_proxy array::names(int first, int last) qualifier {              \
        const index i(seq(first, last));                                                           \
        return (*this)(__VA_ARGS__);                                                               \
    }                                                                                              \
    inline qualifier array::array_proxy array::array_proxy::name(int position) qualifier {         \
        return array(*this).name(position);                                                        \
    }                                                                                              \
    inline qualifier array::array_proxy array::array_proxy::names(int first, int last) qualifier { \
        return array(*this).names(first, last);                                                    \
    }
#define AF_PARTS(qualifier)                                                                        \
    inline qualifier array::array_proxy array::operator()(const index &i) qualifier {              \
        return {*this, true, i, span, span, span};                                                 \
    }                                                                                              \
    inline qualifier array::array_proxy array::operator()(                                         \
        const index &i, const index &j, const index &k, const index &l) qualifier {                \
        return {*this, false, i, j, k, l};                                                         \
    }                                                                                              \
    AF_PART(qualifier, row, rows, i, span)                                                         \
    AF_PART(qualifier, col, cols, span, i)                                                         \
    AF_PART(qualifier, slice, slices, span, span, i)
AF_PARTS()
AF_PARTS(const)
#undef AF_PARTS
#undef AF_PART

inline array lookup(const array &in, const array &positions, int dim = -1) {
    return af_detail::make(af_lookup, in, positions, af_detail::dimension(in, dim));
}

inline void copy(array &to, const array &from, const index &i, const index &j = span,
                 const index &k = span, const index &l = span) {
    to(i, j, k, l) = from;
}

} // namespace af

#endif

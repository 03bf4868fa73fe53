/**
 * @file
 * Sequences and indices.
 */
#ifndef AF_CPP_SEQ_HPP
#define AF_CPP_SEQ_HPP

namespace af {

class array;

/** Evenly spaced numbers, to index with or to convert to an f32 array. */
class AFAPI seq {
  public:
    af_seq s;
    size_t size; /**< How many there are, unless one end counts from the end of an array. */
    bool m_gfor; /**< Whether it is the variable of a gfor loop, or follows from one. */

    /** From 0 to `length` - 1. A negative `length` is the last position itself. */
    constexpr seq(double length = 0) : seq(af_seq{0, length < 0 ? length : length - 1, 1}) {}

    /** From `first` to `last` inclusive. A step that leads away from `last` is AF_ERR_ARG. */
    seq(double first, double last, double step = 1) : seq(af_seq{first, last, step}) {
        // Ends of unlike sign may be in either order, once an array's extent is known.
        const bool backwards = (first < 0) == (last < 0) && (last < first) != (step < 0);
        if (backwards || (step == 0 && first != last)) {
            throw exception(AF_ERR_ARG, "af::seq: a step of " + std::to_string(step) +
                                            " does not lead from " + std::to_string(first) +
                                            " to " + std::to_string(last));
        }
    }

    constexpr seq(const af_seq &plain)
        : s(plain), size(plain.step == 0 ? 0 : count((plain.end - plain.begin) / plain.step)),
          m_gfor(false) {}
    constexpr seq(seq other, bool is_gfor) : s(other.s), size(other.size), m_gfor(is_gfor) {}
    seq &operator=(const af_seq &plain) { return *this = seq(seq(plain), m_gfor); }

    seq operator-() const { return *this * -1; }
    seq operator+(double x) const { return {af_seq{s.begin + x, s.end + x, s.step}, m_gfor}; }
    seq operator-(double x) const { return *this + -x; }
    seq operator*(double x) const { return {af_seq{s.begin * x, s.end * x, s.step * x}, m_gfor}; }
    friend seq operator+(double x, seq y) { return y + x; }
    friend seq operator-(double x, seq y) { return -y + x; }
    friend seq operator*(double x, seq y) { return y * x; }

    /** A column, or in a gfor loop one value for each pass. */
    inline operator array() const;

  private:
    static constexpr size_t count(double steps) {
        return steps < 0 ? count(-steps) : steps < 1e18 ? static_cast<size_t>(steps + 1) : 0;
    }
};

/** The last position along a dimension. */
constexpr int end = -1;

/** A whole dimension. */
constexpr seq span = af_seq{1, 1, 0};

inline bool isSpan(const af_seq &s) { return s.begin == 1 && s.end == 1 && s.step == 0; }

inline size_t seqElements(const af_seq &s) {
    return s.step == 0 ? std::numeric_limits<size_t>::max() : seq(s).size;
}

/** How many positions the sequence selects along a dimension of this extent. */
inline dim_t calcDim(const af_seq &s, const dim_t &extent) {
    if (isSpan(s)) return extent;
    const double n = static_cast<double>(extent);
    const af_seq placed = {s.begin < 0 ? s.begin + n : s.begin, s.end < 0 ? s.end + n : s.end,
                           s.step == 0 ? 1 : s.step};
    return static_cast<dim_t>(seq(placed).size);
}

/** Selects along one dimension: a position, a sequence, an array of positions, or a b8 mask. */
class AFAPI index {
  public:
    index() : index(span) {}
    index(dim_t position)
        : index(af_seq{static_cast<double>(position), static_cast<double>(position), 1}) {}
    index(const af_seq &positions) : index(seq(positions)) {}
    index(const seq &positions) noexcept : index_() {
        index_.idx.seq = positions.s;
        index_.isSeq = true;
        index_.isBatch = positions.m_gfor;
    }
    inline index(const array &positions);
    template <typename Proxy, typename Array = typename Proxy::indexed_type>
    index(const Proxy &positions) : index(Array(positions)) {}

    /** Retains the array in `plain`, if it has one. */
    explicit index(const af_index_t &plain) : index_(plain) {
        if (!plain.isSeq) af_detail::check(af_retain_array(&index_.idx.arr, plain.idx.arr));
    }
    index(const index &other) : index(other.index_) {}
    index(index &&other) noexcept : index(span) { std::swap(index_, other.index_); }
    index &operator=(index other) noexcept {
        std::swap(index_, other.index_);
        return *this;
    }
    ~index() {
        if (!index_.isSeq) af_release_array(index_.idx.arr);
    }

    bool isspan() const { return index_.isSeq && isSpan(index_.idx.seq); }
    const af_index_t &get() const { return index_; }

  private:
    af_index_t index_;
};

} // namespace af

#endif

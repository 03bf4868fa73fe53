/**
 * @file
 * The binary operators, of arrays and numbers. Shapes broadcast.
 */
#ifndef AF_CPP_OPERATORS_HPP
#define AF_CPP_OPERATORS_HPP

namespace af {
namespace af_detail {

inline array beside(const number &operand, const array &other) {
    return filled(operand, other.dims(), operand.type_beside(other.type()));
}

inline array combine(binary_function function, const array &lhs, const array &rhs) {
    return make(function, lhs, rhs, true);
}
inline array combine(binary_function function, const array &lhs, const number &rhs) {
    return combine(function, lhs, beside(rhs, lhs));
}
inline array combine(binary_function function, const number &lhs, const array &rhs) {
    return combine(function, beside(lhs, rhs), rhs);
}

// A temporary would live to the end of its statement. While it has a handle, the library must keep
// its value and cannot write a result over its buffer.
template <typename T> void expire(const T &) {}
inline void expire(array &&temporary) { const array ended(std::move(temporary)); }

template <typename Left, typename Right>
array consume(binary_function function, Left &&lhs, Right &&rhs) {
    array result = af_detail::combine(function, lhs, rhs);
    af_detail::expire(std::forward<Left>(lhs));
    af_detail::expire(std::forward<Right>(rhs));
    return result;
}

template <typename T, typename Plain = typename std::decay<T>::type>
using is_operand = std::integral_constant<bool, std::is_same<Plain, array>::value ||
                                                    std::is_same<Plain, array::array_proxy>::value>;

// Other classes are left to their own operators.
template <typename Left, typename Right>
using if_temporary = only_if<(std::is_same<Left, array>::value && is_operand<Right>::value) ||
                             (std::is_same<Right, array>::value && is_operand<Left>::value)>;

// The number comes by value, since it may be a bit-field or a packed member.
template <typename Array, typename Number>
using if_temporary_and_number =
    only_if<std::is_same<Array, array>::value && std::is_arithmetic<Number>::value>;

} // namespace af_detail

// The first is a template so that it yields to the next two where an operand is a literal 0.
#define AF_OPERATOR(op, function)                                                                  \
    template <int = 0> array operator op(const array &lhs, const array &rhs) {                     \
        return af_detail::combine(function, lhs, rhs);                                             \
    }                                                                                              \
    inline array operator op(const array &lhs, const af_detail::number &rhs) {                     \
        return af_detail::combine(function, lhs, rhs);                                             \
    }                                                                                              \
    inline array operator op(const af_detail::number &lhs, const array &rhs) {                     \
        return af_detail::combine(function, lhs, rhs);                                             \
    }                                                                                              \
    template <typename Left, typename Right, af_detail::if_temporary<Left, Right> = 0>             \
    array operator op(Left &&lhs, Right &&rhs) {                                                   \
        return af_detail::consume(function, std::forward<Left>(lhs), std::forward<Right>(rhs));    \
    }                                                                                              \
    template <typename Left, typename Right, af_detail::if_temporary_and_number<Left, Right> = 0>  \
    array operator op(Left &&lhs, Right rhs) {                                                     \
        return af_detail::consume(function, std::forward<Left>(lhs), rhs);                         \
    }                                                                                              \
    template <typename Left, typename Right, af_detail::if_temporary_and_number<Right, Left> = 0>  \
    array operator op(Left lhs, Right &&rhs) {                                                     \
        return af_detail::consume(function, lhs, std::forward<Right>(rhs));                        \
    }
AF_OPERATOR(+, af_add)
AF_OPERATOR(-, af_sub)
AF_OPERATOR(*, af_mul)
AF_OPERATOR(/, af_div)
AF_OPERATOR(%, af_mod)
AF_OPERATOR(==, af_eq)
AF_OPERATOR(!=, af_neq)
AF_OPERATOR(<, af_lt)
AF_OPERATOR(<=, af_le)
AF_OPERATOR(>, af_gt)
AF_OPERATOR(>=, af_ge)
AF_OPERATOR(&&, af_and)
AF_OPERATOR(||, af_or)
AF_OPERATOR(&, af_bitand)
AF_OPERATOR(|, af_bitor)
AF_OPERATOR(^, af_bitxor)
AF_OPERATOR(<<, af_bitshiftl)
AF_OPERATOR(>>, af_bitshiftr)
#undef AF_OPERATOR

} // namespace af

#endif

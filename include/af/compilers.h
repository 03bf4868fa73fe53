/**
 * @file
 * Names for features of the language, all of which C++11 has.
 */
#if defined(__cplusplus) && !defined(AF_COMPILERS_H)
#define AF_COMPILERS_H

#define AF_COMPILER_CXX_ALIGNAS 1
#define AF_COMPILER_CXX_GENERALIZED_INITIALIZERS 1
#define AF_COMPILER_CXX_NOEXCEPT 1
#define AF_COMPILER_CXX_RVALUE_REFERENCES 1
#define AF_COMPILER_CXX_STATIC_ASSERT 1
#define AF_COMPILER_CXX_VARIADIC_TEMPLATES 1

#define AF_ALIGNAS(boundary) alignas(boundary)
#define AF_DEPRECATED(advice) __attribute__((deprecated(advice)))
#define AF_NOEXCEPT noexcept
#define AF_NOEXCEPT_EXPR(condition) noexcept(condition)
#define AF_STATIC_ASSERT(condition) static_assert(condition, #condition)
#define AF_STATIC_ASSERT_MSG(condition, message) static_assert(condition, message)
#define SIZE_T_FRMT_SPECIFIER "%zu"

#if __cplusplus >= 201402L
#define AF_COMPILER_CXX_RELAXED_CONSTEXPR 1
#define AF_CONSTEXPR constexpr
#else
#define AF_COMPILER_CXX_RELAXED_CONSTEXPR 0
#define AF_CONSTEXPR
#endif

#if __cplusplus >= 201703L
#define AF_IF_CONSTEXPR if constexpr
#else
#define AF_IF_CONSTEXPR if
#endif

#endif

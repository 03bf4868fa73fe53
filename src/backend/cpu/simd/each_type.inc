// Includes the file that TEMPLATE names once for every type that is computed in.
// NOLINTBEGIN(bugprone-suspicious-include)
#define TYPE f32
#include TEMPLATE
#undef TYPE
#define TYPE f64
#include TEMPLATE
#undef TYPE
#define TYPE c32
#include TEMPLATE
#undef TYPE
#define TYPE c64
#include TEMPLATE
#undef TYPE
#define TYPE s8
#include TEMPLATE
#undef TYPE
#define TYPE u8
#include TEMPLATE
#undef TYPE
#define TYPE s16
#include TEMPLATE
#undef TYPE
#define TYPE u16
#include TEMPLATE
#undef TYPE
#define TYPE s32
#include TEMPLATE
#undef TYPE
#define TYPE u32
#include TEMPLATE
#undef TYPE
#define TYPE s64
#include TEMPLATE
#undef TYPE
#define TYPE u64
#include TEMPLATE
#undef TYPE
#define TYPE f16
#include TEMPLATE
#undef TYPE
// NOLINTEND(bugprone-suspicious-include)

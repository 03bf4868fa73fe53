// A step of the sums of single precision in double, on x86. Compilers
// widen a register by halves, where converting straight from memory needs no shuffle.

typedef VECTOR_OF(double) Doubles;

// Multiplying by 1 changes no bit, and takes the addition away from the units that convert.
INLINE void add_doubles(double *totals, Doubles terms) {
    Doubles one = (Doubles){0} + 1;
    __asm__("" : "+v"(one));
    *(Doubles *)totals = JOIN(JOIN(_mm, VECTOR_BITS), _fmadd_pd)(terms, one, *(Doubles *)totals);
}

INLINE void add_widened_f32(double *totals, const float *in) {
#if VECTOR_BYTES == 64
    add_doubles(totals, _mm512_cvtps_pd(_mm256_loadu_ps(in)));
#else
    add_doubles(totals, _mm256_cvtps_pd(_mm_loadu_ps(in)));
    add_doubles(totals + 4, _mm256_cvtps_pd(_mm_loadu_ps(in + 4)));
#endif
}

INLINE void add_widened_c32(af_cdouble *totals, const af_cfloat *in) {
    add_widened_f32((double *)totals, (const float *)in);
}

/**
 * @file
 * Random numbers. See af/random.h.
 */
#ifndef AF_CPP_RANDOM_HPP
#define AF_CPP_RANDOM_HPP

namespace af {

/** Owns one af_random_engine. Copies share its state. */
class AFAPI randomEngine {
  public:
    explicit randomEngine(randomEngineType type = AF_RANDOM_ENGINE_DEFAULT,
                          unsigned long long seed = 0)
        : handle_(af_detail::get(af_create_random_engine, type, seed)) {}
    randomEngine(af_random_engine handle) noexcept : handle_(handle) {}

    randomEngineType getType() const { return af_detail::get(af_random_engine_get_type, get()); }
    unsigned long long getSeed() const { return af_detail::get(af_random_engine_get_seed, get()); }
    void setType(randomEngineType type) {
        af_random_engine handle = get();
        af_detail::call(af_random_engine_set_type, &handle, type);
    }
    void setSeed(unsigned long long seed) {
        af_random_engine handle = get();
        af_detail::call(af_random_engine_set_seed, &handle, seed);
    }
    af_random_engine get() const noexcept { return handle_.get(); }

  private:
    af_detail::sharer<af_release_random_engine, af_retain_random_engine> handle_;
};

inline array randu(const dim4 &dims, dtype type, randomEngine &engine) {
    return af_detail::make(af_random_uniform, af_detail::rank_of(dims), dims.get(), type,
                           engine.get());
}
inline array randn(const dim4 &dims, dtype type, randomEngine &engine) {
    return af_detail::make(af_random_normal, af_detail::rank_of(dims), dims.get(), type,
                           engine.get());
}
inline array randu(const dim4 &dims, dtype type = f32) {
    return af_detail::make(af_randu, af_detail::rank_of(dims), dims.get(), type);
}
inline array randn(const dim4 &dims, dtype type = f32) {
    return af_detail::make(af_randn, af_detail::rank_of(dims), dims.get(), type);
}
AF_BY_EXTENTS(randu)
AF_BY_EXTENTS(randn)

inline randomEngine getDefaultRandomEngine() {
    return af_detail::get(af_retain_random_engine, af_detail::get(af_get_default_random_engine));
}
inline void setDefaultRandomEngineType(randomEngineType type) {
    af_detail::call(af_set_default_random_engine_type, type);
}
inline void setSeed(unsigned long long seed) { af_detail::call(af_set_seed, seed); }
inline unsigned long long getSeed() { return af_detail::get(af_get_seed); }

} // namespace af

#endif

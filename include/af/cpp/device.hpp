/**
 * @file
 * Backends, devices, evaluation and events. See af/backend.h, af/device.h and af/event.h.
 */
#ifndef AF_CPP_DEVICE_HPP
#define AF_CPP_DEVICE_HPP

namespace af {

inline void setBackend(Backend backend) { af_detail::call(af_set_backend, backend); }
inline Backend getActiveBackend() { return af_detail::get(af_get_active_backend); }
inline int getAvailableBackends() { return af_detail::get(af_get_available_backends); }
inline unsigned getBackendCount() { return af_detail::get(af_get_backend_count); }
inline Backend getBackendId(const array &in) { return af_detail::get(af_get_backend_id, in); }
inline int getDeviceId(const array &in) { return af_detail::get(af_get_device_id, in); }

inline void info() { af_detail::call(af_info); }

/** What info() prints, for freeHost(). */
inline const char *infoString(bool verbose = false) {
    return af_detail::get(af_info_string, verbose);
}
inline void deviceInfo(char *name, char *platform, char *toolkit, char *compute) {
    af_detail::call(af_device_info, name, platform, toolkit, compute);
}
inline int getDeviceCount() { return af_detail::get(af_get_device_count); }
inline int getDevice() { return af_detail::get(af_get_device); }
inline void setDevice(int device) { af_detail::call(af_set_device, device); }
inline bool isDoubleAvailable(int device) { return af_detail::get(af_get_dbl_support, device); }
inline bool isHalfAvailable(int device) { return af_detail::get(af_get_half_support, device); }
inline void sync(int device = -1) { af_detail::call(af_sync, device); }

inline void deviceMemInfo(size_t *held_bytes, size_t *held_buffers, size_t *live_bytes,
                          size_t *live_buffers) {
    af_detail::call(af_device_mem_info, held_bytes, held_buffers, live_bytes, live_buffers);
}
inline void printMemInfo(const char *title = nullptr, int device = -1) {
    af_detail::call(af_print_mem_info, title, device);
}
inline void setMemStepSize(size_t bytes) { af_detail::call(af_set_mem_step_size, bytes); }
inline size_t getMemStepSize() { return af_detail::get(af_get_mem_step_size); }

inline array &eval(array &in) {
    in.eval();
    return in;
}
inline const array &eval(const array &in) {
    in.eval();
    return in;
}

/** Evaluates arrays together, as af_eval_multiple() does. */
template <typename... Arrays> void eval(const array &a, const array &b, const Arrays &...others) {
    af_array handles[] = {a.get(), b.get(), others.get()...};
    af_detail::call(af_eval_multiple, static_cast<int>(2 + sizeof...(others)), &handles[0]);
}
inline void eval(int count, array **arrays) {
    std::vector<af_array> handles;
    handles.reserve(count > 0 ? static_cast<size_t>(count) : 0);
    for (int i = 0; i < count; i++) handles.push_back(arrays[i]->get());
    af_detail::call(af_eval_multiple, count, handles.data());
}

inline void setManualEvalFlag(bool manual) { af_detail::call(af_set_manual_eval_flag, manual); }
inline bool getManualEvalFlag() { return af_detail::get(af_get_manual_eval_flag); }

/** Owns one af_event. */
class AFAPI event {
  public:
    event() : handle_(af_detail::get(af_create_event)) {}
    event(af_event handle) noexcept : handle_(handle) {}

    void mark() { af_detail::call(af_mark_event, get()); }
    void enqueue() { af_detail::call(af_enqueue_wait_event, get()); }
    void block() const { af_detail::call(af_block_event, get()); }
    af_event get() const noexcept { return handle_.get(); }

  private:
    af_detail::owner<af_delete_event> handle_;
};

} // namespace af

#endif

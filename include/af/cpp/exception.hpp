/**
 * @file
 * Error codes as exceptions.
 */
#ifndef AF_CPP_EXCEPTION_HPP
#define AF_CPP_EXCEPTION_HPP

namespace af {

/** What a failed call throws. what() is the library's message. */
class AFAPI exception : public std::runtime_error {
  public:
    exception(af_err error, const std::string &message)
        : std::runtime_error(message), error_(error) {}
    exception() : exception(AF_ERR_UNKNOWN, af_err_to_string(AF_ERR_UNKNOWN)) {}
    exception(const char *message) : exception(AF_ERR_UNKNOWN, message ? message : "") {}
    exception(const char *file, unsigned line, af_err error)
        : exception(nullptr, nullptr, file, line, error) {}
    exception(const char *message, const char *file, unsigned line, af_err error)
        : exception(message, nullptr, file, line, error) {}
    exception(const char *message, const char *function, const char *file, unsigned line,
              af_err error)
        : exception(error, part(file, ":") + std::to_string(line) + ": " + part(function, ": ") +
                               part(message, ": ") + af_err_to_string(error)) {}

    /** The call's error code. */
    af_err err() const noexcept { return error_; }

    friend std::ostream &operator<<(std::ostream &stream, const exception &failure) {
        return stream << failure.what();
    }

  private:
    static std::string part(const char *text, const char *separator) {
        return text ? std::string(text) + separator : std::string();
    }

    af_err error_;
};

namespace af_detail {

[[noreturn]] __attribute__((noinline, cold)) inline void throw_last_error(af_err error) {
    struct message {
        char *text;
        ~message() { af_free_host(text); }
    } last = {nullptr};
    af_get_last_error(&last.text, nullptr);
    throw exception(error, last.text && *last.text ? last.text : af_err_to_string(error));
}

inline void check(af_err error) {
    if (error != AF_SUCCESS) throw_last_error(error);
}

inline size_t size_of(dtype type) {
    size_t size = 0;
    check(af_get_size_of(&size, type));
    return size;
}

} // namespace af_detail
} // namespace af

#endif

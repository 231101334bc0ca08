// cudajit for C++17. This header is a thin layer over cudajit.h, which documents each call.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// - A call that can fail returns a result. Its value() gives what the call made, or throws the
//   error. Without exceptions, value() gives an empty object instead, on which every call fails.
// - A copy of a handle shares its object, and a handle keeps alive all that it depends on. A buffer
//   can only be moved.
// - get() gives the C handle, for the functions that this header does not wrap.
#ifndef CUDAJIT_HPP
#define CUDAJIT_HPP

#include "cudajit.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <exception>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

// Files with and without exceptions may be linked together, so their functions have other symbols.
#ifdef __cpp_exceptions
#define CUDAJIT_NAMESPACE_ with_exceptions
#else
#define CUDAJIT_NAMESPACE_ without_exceptions
#endif

namespace cudajit {
inline namespace CUDAJIT_NAMESPACE_ {

// ---- Errors ----------------------------------------------------------------------------------

struct diagnostic {
  std::string file, message;
  uint32_t line, column;
  cudajit_severity severity;
};

namespace detail {

template <class Item, class Owner>
std::vector<Item> list_of(const Owner *owner, size_t count, Item (*at)(const Owner *, size_t)) {
  std::vector<Item> items;
  items.reserve(count);
  for (size_t i = 0; i < count; i++) items.push_back(at(owner, i));
  return items;
}

inline std::vector<diagnostic> copy(const std::vector<const cudajit_diagnostic *> &found) {
  std::vector<diagnostic> all;
  all.reserve(found.size());
  for (const cudajit_diagnostic *each : found)
    all.push_back({each->file, each->message, each->line, each->column, each->severity});
  return all;
}

} // namespace detail

class error : public std::exception {
public:
  error(cudajit_code code, std::string message) : code_(code), message_(std::move(message)) {}
  // Takes over the C error, which must not be null.
  explicit error(cudajit_error *failure)
      : code_(cudajit_error_code(failure)), owner_(failure, cudajit_error_free) {}

  [[nodiscard]] const char *what() const noexcept override {
    return owner_ ? cudajit_error_message(owner_.get()) : message_.c_str();
  }
  [[nodiscard]] cudajit_code code() const { return code_; }
  [[nodiscard]] int driver_code() const { return cudajit_error_driver_code(owner_.get()); }
  [[nodiscard]] std::string log() const { return cudajit_error_log(owner_.get()); }
  [[nodiscard]] std::vector<diagnostic> diagnostics() const {
    return detail::copy(detail::list_of(owner_.get(), cudajit_error_diagnostic_count(owner_.get()),
                                        cudajit_error_diagnostic));
  }

private:
  cudajit_code code_;
  std::string message_;
  std::shared_ptr<cudajit_error> owner_;
};

template <class T = std::monostate> class [[nodiscard]] result {
public:
  result(T value = {}) : value_(std::move(value)) {}
  result(cudajit::error failure) : failure_(std::move(failure)) {}
  // Takes the outcome of a C call, which is null after a success.
  explicit result(cudajit_error *failure, T value = {}) {
    if (failure) failure_.emplace(failure);
    else value_ = std::move(value);
  }

  explicit operator bool() const { return !failure_; }
  // After a success, the code of this error is CUDAJIT_OK.
  [[nodiscard]] cudajit::error error() const {
    return failure_ ? *failure_ : cudajit::error(CUDAJIT_OK, "");
  }
  T &value() & { return check(), value_; }
  T value() && { return check(), std::move(value_); }

private:
  void check() const {
#ifdef __cpp_exceptions
    if (failure_) throw cudajit::error(*failure_);
#endif
  }

  T value_{};
  std::optional<cudajit::error> failure_;
};

using status = result<>;

template <class C> class handle {
public:
  handle() = default;
  explicit handle(std::shared_ptr<C> owner) : owner_(std::move(owner)) {}
  [[nodiscard]] C *get() const { return owner_.get(); }
  [[nodiscard]] const std::shared_ptr<C> &shared() const { return owner_; }
  explicit operator bool() const { return owner_ != nullptr; }

private:
  std::shared_ptr<C> owner_;
};

namespace detail {

// These two call a C function whose last parameter is its output.
template <class Handle, class C, class Function, class... Args>
result<Handle> make(void (*release)(C *), Function function, Args... args) {
  C *made = nullptr;
  if (cudajit_error *failure = function(args..., &made)) return error(failure);
  return Handle(std::shared_ptr<C>(made, release));
}

template <class T, class Output = T, class Function, class... Args>
result<T> ask(Function function, Args... args) {
  Output answer{};
  cudajit_error *failure = function(args..., &answer);
  return result<T>(failure, static_cast<T>(answer));
}

template <class Desc> Desc descriptor() {
  Desc desc{};
  desc.struct_size = sizeof desc;
  return desc;
}

inline const char *or_null(const std::string &text) {
  return text.empty() ? nullptr : text.c_str();
}

inline std::vector<const char *> pointers(const std::vector<std::string> &texts) {
  std::vector<const char *> all(texts.size());
  std::transform(texts.begin(), texts.end(), all.begin(), [](auto &each) { return each.c_str(); });
  return all;
}

template <class C, class Handle> std::vector<C *> handles(const std::vector<Handle> &owners) {
  std::vector<C *> all(owners.size());
  std::transform(owners.begin(), owners.end(), all.begin(), [](auto &each) { return each.get(); });
  return all;
}

// An exception must not pass through the library, so it waits here until the C call has returned.
class callback_guard {
public:
  template <class Function> bool run(Function function) noexcept {
#ifdef __cpp_exceptions
    try {
      function();
    } catch (...) {
      if (!has_thrown_.exchange(true)) thrown_ = std::current_exception();
      return false;
    }
#else
    function();
#endif
    return true;
  }
  void rethrow() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

private:
  [[maybe_unused]] std::atomic<bool> has_thrown_{false};
  std::exception_ptr thrown_;
};

} // namespace detail

inline const char *version() { return cudajit_version(); }
inline const char *licenses() { return cudajit_licenses(); }
inline void ignore_environment() { cudajit_ignore_environment(); }

// ---- Names from types ------------------------------------------------------------------------

// Stands for a template argument that is a value, as in instance<float, value<256>>("sum").
template <auto Value> using value = std::integral_constant<decltype(Value), Value>;

namespace detail {

template <class T> const char *signature() { return __PRETTY_FUNCTION__; }

template <class T> struct spelling {
  static std::string text() {
    std::string_view whole = signature<T>();
    size_t start = whole.find("T = ") + 4;
    return std::string(whole.substr(start, whole.size() - 1 - start));
  }
};

template <class T, T Value> struct spelling<std::integral_constant<T, Value>> {
  static std::string text() {
    using wide = std::conditional_t<std::is_unsigned_v<T>, unsigned long long, long long>;
    return "(" + spelling<T>::text() + ")" + std::to_string(static_cast<wide>(Value)) +
           (std::is_unsigned_v<T> ? "ULL" : "LL");
  }
};

} // namespace detail

// Returns a name expression such as "sum<float, (int)256LL>". The kernel's source must declare the
// types of your own under the same names.
template <class... Arguments> std::string instance(std::string_view name) {
  std::string text(name);
  text += '<';
  ((text += (text.back() == '<' ? "" : ", ") + detail::spelling<Arguments>::text()), ...);
  return text + " >";
}

// ---- Compiling -------------------------------------------------------------------------------

struct cancel : handle<cudajit_cancel> {
  using handle::handle;
  static result<cancel> create() {
    return detail::make<cancel>(cudajit_cancel_free, cudajit_cancel_create);
  }
  void request() const { cudajit_cancel_request(get()); }
};

struct cache : handle<cudajit_cache> {
  using handle::handle;
  static result<cache> open(const std::string &folder = {}, uint64_t max_bytes = 0) {
    auto desc = detail::descriptor<cudajit_cache_desc>();
    desc.folder = detail::or_null(folder);
    desc.max_bytes = max_bytes;
    return detail::make<cache>(cudajit_cache_release, cudajit_cache_open, &desc);
  }
  [[nodiscard]] std::string folder() const { return cudajit_cache_folder(get()); }
  result<cudajit_cache_stats> statistics() const {
    auto stats = detail::descriptor<cudajit_cache_stats>();
    cudajit_error *failure = cudajit_cache_statistics(get(), &stats);
    return result<cudajit_cache_stats>(failure, stats);
  }
  // Gives the bytes that remain.
  result<uint64_t> trim(uint64_t max_bytes) const {
    return detail::ask<uint64_t>(cudajit_cache_trim, get(), max_bytes, nullptr);
  }
};

struct isolator : handle<cudajit_isolator> {
  using handle::handle;
  static result<isolator> create(uint64_t milliseconds = 0, uint64_t memory_bytes = 0) {
    const cudajit_isolator_desc desc{sizeof desc, milliseconds, memory_bytes};
    return detail::make<isolator>(cudajit_isolator_release, cudajit_isolator_create, &desc);
  }
};

struct compile_options {
  std::string target, name;
  std::vector<std::string> options, name_expressions;
  std::vector<std::pair<std::string, std::string>> headers; // each is a name and a text
  // Returns the text of a header, or nothing if it has none of that name.
  std::function<std::optional<std::string>(const char *name)> include;
  cudajit::cache cache;
  cudajit::isolator isolator;
  cudajit::cancel cancel;
};

// The size of a grid or a block.
struct extent {
  template <class X = int, class Y = int, class Z = int,
            class = std::enable_if_t<std::is_integral_v<std::common_type_t<X, Y, Z>>>>
  extent(X x = 1, Y y = 1, Z z = 1) : sizes{narrow(x), narrow(y), narrow(z)} {}
  std::array<uint32_t, 3> sizes;

private:
  // No device takes the largest size, so the launch refuses whatever does not fit.
  template <class T> static uint32_t narrow(T size) {
    return size > 0 && static_cast<uint64_t>(size) < UINT32_MAX ? static_cast<uint32_t>(size)
                                                                : UINT32_MAX;
  }
};

template <class T> class buffer;

// Turns a value into a kernel's argument. The result points to a struct, and does not copy it.
template <class T> cudajit_arg argument(const T &given) {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_array_v<T>,
                "a kernel takes numbers, device pointers, buffers and plain structs");
  if constexpr (std::is_same_v<T, cudajit_arg>) {
    return given;
  } else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    return cudajit_arg_pointer(given);
  } else if constexpr ((std::is_arithmetic_v<T> || std::is_enum_v<T>) && sizeof(T) <= 8) {
    cudajit_arg made{
        std::is_floating_point_v<T> ? CUDAJIT_KIND_FLOAT : CUDAJIT_KIND_INTEGER, sizeof(T), {}};
    std::memcpy(&made.value, &given, sizeof(T));
    return made;
  } else {
    return cudajit_arg_bytes(&given, sizeof(T));
  }
}
template <class T> cudajit_arg argument(const buffer<T> &given) { return argument(given.data()); }

struct program : handle<cudajit_program> {
  using handle::handle;
  template <class Function, class... Args>
  static result<program> from(Function call, Args... args) {
    return detail::make<program>(cudajit_program_release, call, args...);
  }
  static result<program> restore(std::string_view saved) {
    return from(cudajit_program_restore, saved.data(), saved.size());
  }
  // Takes PTX or a cubin from another compiler.
  static result<program> import(const std::string &code) {
    return from(cudajit_program_import, code.c_str(), code.size());
  }
  static result<program> link(const std::vector<program> &parts) {
    return from(cudajit_link, detail::handles<cudajit_program>(parts).data(), parts.size());
  }

  // These views and pointers stay valid as long as the program.
  [[nodiscard]] std::string_view target() const { return cudajit_program_target(get()); }
  [[nodiscard]] std::string_view host_abi() const { return cudajit_program_host_abi(get()); }
  [[nodiscard]] std::string_view log() const { return cudajit_program_log(get()); }
  [[nodiscard]] std::string_view ptx() const { return view(cudajit_program_ptx); }
  [[nodiscard]] std::string_view cubin() const { return view(cudajit_program_cubin); }
  [[nodiscard]] std::string_view opencl() const { return view(cudajit_program_opencl); }
  [[nodiscard]] std::string_view host_source() const { return view(cudajit_program_host_source); }
  [[nodiscard]] std::string_view save() const { return view(cudajit_program_save); }
  [[nodiscard]] std::vector<const cudajit_kernel_info *> kernels() const {
    return detail::list_of(get(), cudajit_program_kernel_count(get()), cudajit_program_kernel);
  }
  [[nodiscard]] std::vector<const cudajit_global_info *> globals() const {
    return detail::list_of(get(), cudajit_program_global_count(get()), cudajit_program_global);
  }
  [[nodiscard]] std::vector<const char *> dependencies() const {
    return detail::list_of(get(), cudajit_program_dependency_count(get()),
                           cudajit_program_dependency);
  }
  [[nodiscard]] std::vector<diagnostic> diagnostics() const {
    return detail::copy(detail::list_of(get(), cudajit_program_diagnostic_count(get()),
                                        cudajit_program_diagnostic));
  }
  result<const cudajit_kernel_info *> find_kernel(const std::string &name) const {
    return detail::ask<const cudajit_kernel_info *>(cudajit_program_find_kernel, get(),
                                                    name.c_str());
  }
  result<const cudajit_global_info *> find_global(const std::string &name) const {
    return detail::ask<const cudajit_global_info *>(cudajit_program_find_global, get(),
                                                    name.c_str());
  }

  // Each binding is the index of a parameter and an argument(): {{1, argument(64)}}.
  result<program> specialize(const std::string &kernel,
                             const std::vector<cudajit_binding> &bindings,
                             std::optional<extent> block = {}) const {
    auto desc = detail::descriptor<cudajit_specialize_desc>();
    desc.kernel = kernel.c_str();
    desc.bindings = bindings.data();
    desc.binding_count = bindings.size();
    if (block) std::copy(block->sizes.begin(), block->sizes.end(), desc.block);
    return from(cudajit_specialize, get(), &desc);
  }

private:
  template <class Byte>
  std::string_view view(const Byte *(*getter)(const cudajit_program *, size_t *)) const {
    size_t size = 0;
    const Byte *bytes = getter(get(), &size);
    return {static_cast<const char *>(bytes), size};
  }
};

namespace detail {

// Calls `use` with the C descriptor of a compile.
template <class Use>
auto with_compile(std::string_view source, const compile_options &how, Use use) {
  struct includer {
    const compile_options &how;
    callback_guard guard;
  } context{how, {}};
  std::vector<const char *> options = pointers(how.options);
  std::vector<const char *> names = pointers(how.name_expressions);
  std::vector<cudajit_header> headers;
  headers.reserve(how.headers.size());
  for (const auto &[name, text] : how.headers)
    headers.push_back({name.c_str(), text.c_str(), text.size()});
  cudajit_include_fn include = [](void *own, const char *name, const char **text, size_t *size) {
    thread_local std::optional<std::string> found;
    found.reset();
    auto &self = *static_cast<includer *>(own);
    self.guard.run([&] { found = self.how.include(name); });
    if (found) *text = found->c_str(), *size = found->size();
    return found ? 1 : 0;
  };
  auto made = use(cudajit_compile_desc{
      sizeof(cudajit_compile_desc), source.empty() ? "" : source.data(), source.size(),
      or_null(how.name), or_null(how.target), options.data(), options.size(), headers.data(),
      headers.size(), names.data(), names.size(), how.include ? include : nullptr, &context,
      how.cancel.get(), how.cache.get(), how.isolator.get()});
  context.guard.rethrow();
  return made;
}

} // namespace detail

inline result<program> compile(std::string_view source, const compile_options &how = {}) {
  return detail::with_compile(source, how, [](const cudajit_compile_desc &desc) {
    return program::from(cudajit_compile, &desc);
  });
}

inline result<program> translate(std::string_view source, const compile_options &how = {}) {
  return detail::with_compile(source, how, [](const cudajit_compile_desc &desc) {
    return program::from(cudajit_translate, &desc);
  });
}

// ---- Streams, events and graphs --------------------------------------------------------------

struct event;
struct graph;

// Wherever a stream is optional, an empty one means the default stream.
struct stream : handle<cudajit_stream> {
  using handle::handle;
  status synchronize() const { return status(cudajit_stream_synchronize(get())); }
  result<bool> is_done() const { return detail::ask<bool, int>(cudajit_stream_query, get()); }
  status wait(const handle<cudajit_event> &event) const {
    return status(cudajit_stream_wait(get(), event.get()));
  }
  status begin_capture() const { return status(cudajit_capture_begin(get())); }
  result<graph> end_capture() const;
  [[nodiscard]] void *native() const { return cudajit_stream_native(get()); }
};

struct event : handle<cudajit_event> {
  using handle::handle;
  status record(const stream &on = {}) const {
    return status(cudajit_event_record(get(), on.get()));
  }
  status synchronize() const { return status(cudajit_event_synchronize(get())); }
  result<bool> is_done() const { return detail::ask<bool, int>(cudajit_event_query, get()); }
  result<double> milliseconds_since(const event &start) const {
    return detail::ask<double>(cudajit_event_elapsed, start.get(), get());
  }
  [[nodiscard]] void *native() const { return cudajit_event_native(get()); }
};

struct graph : handle<cudajit_graph> {
  using handle::handle;
  status launch(const stream &on = {}) const {
    return status(cudajit_graph_launch(get(), on.get()));
  }
};

inline result<graph> stream::end_capture() const {
  return detail::make<graph>(cudajit_graph_release, cudajit_capture_end, get());
}

// ---- Memory ----------------------------------------------------------------------------------

// An array in a device's memory.
template <class T> class buffer {
  static_assert(std::is_trivially_copyable_v<T>);

public:
  using free_function = cudajit_error *(*)(cudajit_device *, void *);

  buffer() = default;
  // Takes over the memory.
  buffer(handle<cudajit_device> device, void *memory, size_t size, free_function free)
      : memory_(static_cast<T *>(memory), deleter{std::move(device), free}), size_(size) {}

  [[nodiscard]] T *data() const { return memory_.get(); }
  [[nodiscard]] size_t size() const { return memory_ ? size_ : 0; }

  // These two copy to and from the start of the buffer, from and to a contiguous container.
  template <class Items> status upload(const Items &from, const stream &on = {}) {
    if (std::size(from) > size()) return too_many(std::size(from));
    const T *items = std::data(from);
    return status(cudajit_upload(device(), data(), items, sizeof(T) * std::size(from), on.get()));
  }
  template <class Items> status download(Items &to, const stream &on = {}) const {
    if (std::size(to) > size()) return too_many(std::size(to));
    T *items = std::data(to);
    return status(cudajit_download(device(), items, data(), sizeof(T) * std::size(to), on.get()));
  }
  result<std::vector<T>> download() const {
    std::vector<T> all(size());
    if (status done = download(all); !done) return done.error();
    return all;
  }
  status copy(const buffer &from, const stream &on = {}) {
    if (from.size() > size()) return too_many(from.size());
    return status(cudajit_copy(device(), data(), from.data(), sizeof(T) * from.size(), on.get()));
  }
  status fill_bytes(uint8_t byte, const stream &on = {}) {
    return status(cudajit_fill(device(), data(), byte, sizeof(T) * size(), on.get()));
  }

private:
  struct deleter {
    handle<cudajit_device> device;
    free_function free;
    void operator()(T *memory) const { cudajit_error_free(free(device.get(), memory)); }
  };

  [[nodiscard]] cudajit_device *device() const { return memory_.get_deleter().device.get(); }
  [[nodiscard]] error too_many(size_t count) const {
    return {CUDAJIT_ERROR_INVALID_ARGUMENT, "the copy has " + std::to_string(count) +
                                                " elements, and the buffer " +
                                                std::to_string(size())};
  }

  std::unique_ptr<T, deleter> memory_{nullptr, deleter{}};
  size_t size_ = 0;
};

struct image : handle<cudajit_image> {
  using handle::handle;
  status upload(const void *from, const stream &on = {}) const {
    return status(cudajit_image_upload(get(), from, on.get()));
  }
  status download(void *to, const stream &on = {}) const {
    return status(cudajit_image_download(get(), to, on.get()));
  }
  result<uint64_t> texture(const cudajit_sampler_desc *sampler = nullptr) const {
    return detail::ask<uint64_t>(cudajit_image_texture, get(), sampler);
  }
  result<uint64_t> surface() const { return detail::ask<uint64_t>(cudajit_image_surface, get()); }
};

// ---- Kernels ---------------------------------------------------------------------------------

namespace detail {

template <class T> struct pointee {
  using type = std::conditional_t<std::is_pointer_v<T>, std::remove_pointer_t<T>, void>;
};
template <class T> struct pointee<buffer<T>> {
  using type = T;
};

// The C API takes any pointer for any other. We also compare what they point to, if both are plain
// numbers. A parameter that is declared through a typedef takes any pointer.
template <class Argument> bool points_to_the_same(const cudajit_param_info &param) {
  using T = typename pointee<Argument>::type;
  if constexpr (std::is_arithmetic_v<T>) {
    struct known {
      std::string_view name;
      size_t size;
      bool is_real;
    };
    static constexpr std::array<known, 6> types{{{"float *", 4, true},
                                                 {"double *", 8, true},
                                                 {"short *", 2, false},
                                                 {"int *", 4, false},
                                                 {"long *", sizeof(long), false},
                                                 {"long long *", 8, false}}};
    std::string_view type = param.type;
    for (std::string_view word : {"const ", "volatile ", "__global ", "unsigned "})
      if (type.substr(0, word.size()) == word) type.remove_prefix(word.size());
    for (const known &each : types)
      if (type == each.name)
        return each.size == sizeof(T) && each.is_real == std::is_floating_point_v<T>;
  }
  return true;
}

} // namespace detail

struct launch_options {
  extent grid, block;
  size_t shared_bytes = 0;
  cudajit::stream stream{};
  std::optional<extent> cluster = std::nullopt;
  bool cooperative = false, dependent = false;
};

struct kernel : handle<cudajit_kernel> {
  using handle::handle;

  // The arguments must have the parameters' types. Numbers are not converted.
  template <class... Args> status launch(extent grid, extent block, const Args &...args) const {
    return launch_with(launch_options{grid, block}, args...);
  }
  template <class... Args>
  status launch_with(const launch_options &how, const Args &...args) const {
    auto desc = detail::descriptor<cudajit_launch_desc>();
    std::copy(how.grid.sizes.begin(), how.grid.sizes.end(), desc.grid);
    std::copy(how.block.sizes.begin(), how.block.sizes.end(), desc.block);
    if (how.cluster) std::copy(how.cluster->sizes.begin(), how.cluster->sizes.end(), desc.cluster);
    desc.shared_bytes = how.shared_bytes;
    desc.stream = how.stream.get();
    desc.cooperative = how.cooperative;
    desc.flags = how.dependent ? CUDAJIT_LAUNCH_DEPENDENT : 0;
    const cudajit_kernel_info *signature = info();
    if (signature && signature->param_count == sizeof...(Args)) {
      size_t index = 0;
      [[maybe_unused]] auto passes = [&](bool fits) { return index += fits, fits; };
      if (!(passes(detail::points_to_the_same<Args>(*signature->params[index])) && ...))
        return error(CUDAJIT_ERROR_LAUNCH_ARGUMENT, std::string(signature->name) + ": argument " +
                                                        std::to_string(index + 1) +
                                                        " points to another type than " +
                                                        signature->params[index]->type + " does");
    }
    const std::array<cudajit_arg, sizeof...(Args)> all{argument(args)...};
    return status(cudajit_launch(get(), &desc, all.data(), all.size()));
  }

  [[nodiscard]] const cudajit_kernel_info *info() const { return cudajit_kernel_describe(get()); }
  [[nodiscard]] const cudajit_kernel_usage *usage() const {
    return cudajit_kernel_resources(get());
  }
  result<uint32_t> suggest_block(size_t shared_bytes = 0) const {
    return detail::ask<uint32_t>(cudajit_kernel_suggest_block, get(), shared_bytes);
  }
  result<uint32_t> resident_blocks(uint32_t threads, size_t shared_bytes = 0) const {
    return detail::ask<uint32_t>(cudajit_kernel_resident_blocks, get(), threads, shared_bytes);
  }
  status set_carveout(int percent) const {
    return status(cudajit_kernel_set_carveout(get(), percent));
  }
  [[nodiscard]] void *native() const { return cudajit_kernel_native(get()); }
};

class module : public handle<cudajit_module> {
public:
  module() = default;
  module(std::shared_ptr<cudajit_module> owner,
         handle<cudajit_device> device) :handle(std::move(owner)),
      device_(std::move(device)) {}

  result<cudajit::kernel> kernel(const std::string &name) const {
    cudajit_kernel *found = nullptr;
    if (cudajit_error *failure = cudajit_module_kernel(get(), name.c_str(), &found))
      return error(failure);
    return cudajit::kernel({shared(), found});
  }
  // Gives a variable's memory as an array of T. The buffer keeps the module alive.
  template <class T> result<buffer<T>> global(const std::string &name) const {
    void *memory = nullptr;
    size_t size = 0;
    if (cudajit_error *failure = cudajit_module_global(get(), name.c_str(), &memory, &size))
      return error(failure);
    if (size % sizeof(T))
      return error(CUDAJIT_ERROR_INVALID_ARGUMENT, name + " is no whole number of such elements");
    handle<cudajit_device> owner({std::make_shared<module>(*this), device_.get()});
    return buffer<T>(owner, memory, size / sizeof(T),
                     [](cudajit_device *, void *) -> cudajit_error * { return nullptr; });
  }
  [[nodiscard]] std::string_view log() const { return cudajit_module_log(get()); }
  [[nodiscard]] const cudajit_program *program() const { return cudajit_module_program(get()); }
  [[nodiscard]] void *native() const { return cudajit_module_native(get()); }

private:
  handle<cudajit_device> device_;
};

// ---- Tuning ----------------------------------------------------------------------------------

// Names a buffer that the kernel writes. `expected` must live until the tuning has ended.
template <class T>
cudajit_tune_output output(const buffer<T> &written, const T *expected = nullptr,
                           double tolerance = 0) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "fill a cudajit_tune_output yourself");
  constexpr bool is_signed = std::is_signed_v<T>;
  constexpr cudajit_format format =
      std::is_floating_point_v<T> ? (sizeof(T) == 4 ? CUDAJIT_FORMAT_F32 : CUDAJIT_FORMAT_F64)
      : sizeof(T) == 1            ? (is_signed ? CUDAJIT_FORMAT_I8 : CUDAJIT_FORMAT_U8)
      : sizeof(T) == 2            ? (is_signed ? CUDAJIT_FORMAT_I16 : CUDAJIT_FORMAT_U16)
      : sizeof(T) == 4            ? (is_signed ? CUDAJIT_FORMAT_I32 : CUDAJIT_FORMAT_U32)
                                  : (is_signed ? CUDAJIT_FORMAT_I64 : CUDAJIT_FORMAT_U64);
  return {written.data(), sizeof(T) * written.size(), expected, tolerance, format, 0};
}

// These are the fields of cudajit_tune_desc.
struct tune_options {
  compile_options compile;
  std::string kernel;
  std::vector<std::string> parameters, constraints;
  std::array<uint64_t, 3> size{};
  std::string block, tile, shared_bytes, problem;
  std::vector<cudajit_tune_output> outputs;
  std::vector<cudajit_tune_global> globals;
  size_t max_trials = 0, threads = 0;
  std::function<void(const cudajit_trial &trial, size_t done, size_t total)> progress;
};

struct tuning {
  cudajit::kernel kernel;
  cudajit::module module;
  launch_options options;                       // the winner's grid, block and shared memory
  std::shared_ptr<const cudajit_tuning> report; // its trials, and the best of them

  template <class... Args> status launch(const Args &...args) const {
    return kernel.launch_with(options, args...);
  }
};

// ---- Devices ---------------------------------------------------------------------------------

struct device : handle<cudajit_device> {
  using handle::handle;
  static result<size_t> count(const std::string &kind = "cuda") {
    return detail::ask<size_t>(cudajit_device_count, kind.c_str());
  }
  static result<device> open(const std::string &id = "cuda") {
    return detail::make<device>(cudajit_device_release, cudajit_device_open, id.c_str());
  }
  static result<device> wrap_cuda(void *context = nullptr) {
    return detail::make<device>(cudajit_device_release, cudajit_device_wrap_cuda, context);
  }

  [[nodiscard]] const cudajit_device_info *info() const { return cudajit_device_describe(get()); }
  result<uint64_t> unused_memory() const {
    return detail::ask<uint64_t>(cudajit_device_unused_memory, get());
  }
  result<void *> native() const { return detail::ask<void *>(cudajit_device_native, get()); }
  status synchronize() const { return status(cudajit_device_synchronize(get())); }

  result<module> load(const program &code, const cache &machine_code = {}) const {
    return load_by(cudajit_module_load_cached, code.get(), machine_code.get());
  }
  result<module> load_best(const std::vector<program> &choices) const {
    return load_by(cudajit_module_load_best, detail::handles<cudajit_program>(choices).data(),
                   choices.size());
  }
  // Compiles for this device, and loads the program.
  result<module> compile(std::string_view source, compile_options how = {}) const {
    if (how.target.empty() && info()) how.target = info()->target;
    result<program> made = cudajit::compile(source, how);
    return made ? load(made.value(), how.cache) : made.error();
  }
  // Compiles one kernel, which may be an instance() of a template.
  result<kernel> compile_kernel(std::string_view source, const std::string &name,
                                compile_options how = {}) const {
    if (name.find('<') != std::string::npos) how.name_expressions.push_back(name);
    result<module> made = compile(source, std::move(how));
    return made ? made.value().kernel(name) : made.error();
  }
  result<program> assemble(const program &code) const {
    return program::from(cudajit_program_assemble, code.get(), get());
  }

  template <class T> result<buffer<T>> alloc(size_t count) const {
    return alloc_by<T>(cudajit_alloc, cudajit_free, count);
  }
  template <class T> result<buffer<T>> alloc_managed(size_t count) const {
    return alloc_by<T>(cudajit_alloc_managed, cudajit_free, count);
  }
  template <class T> result<buffer<T>> alloc_pinned(size_t count) const {
    return alloc_by<T>(cudajit_alloc_pinned, cudajit_free_pinned, count);
  }
  // Makes a buffer that holds a copy of a contiguous container.
  template <class Items> auto upload(const Items &from) const {
    auto made = alloc<std::decay_t<decltype(*std::data(from))>>(std::size(from));
    if (!made) return made;
    if (status done = made.value().upload(from); !done) made = done.error();
    return made;
  }
  result<image> create_image(const cudajit_image_desc &desc) const {
    return detail::make<image>(cudajit_image_release, cudajit_image_create, get(), &desc);
  }

  result<stream> create_stream(bool non_blocking = false, int priority = 0) const {
    const cudajit_stream_desc desc{
        sizeof desc, non_blocking ? uint32_t{CUDAJIT_STREAM_NON_BLOCKING} : 0, priority};
    return detail::make<stream>(cudajit_stream_release, cudajit_stream_create_with, get(), &desc);
  }
  result<stream> wrap_stream(void *native) const {
    return detail::make<stream>(cudajit_stream_release, cudajit_stream_wrap, get(), native);
  }
  result<event> create_event() const {
    return detail::make<event>(cudajit_event_release, cudajit_event_create, get());
  }

  template <class... Args>
  result<tuning> tune(std::string_view source, const tune_options &how, const Args &...args) const {
    const std::vector<cudajit_arg> all{argument(args)...};
    return detail::with_compile(source, how.compile, [&](const cudajit_compile_desc &desc) {
      return tune_by(desc, how, all);
    });
  }

private:
  template <class Function, class... Args>
  result<module> load_by(Function call, Args... args) const {
    auto made = detail::make<handle<cudajit_module>>(cudajit_module_release, call, get(), args...);
    if (!made) return made.error();
    return module(made.value().shared(), *this);
  }

  template <class T, class Function>
  result<buffer<T>> alloc_by(Function call, typename buffer<T>::free_function free,
                             size_t count) const {
    if (count > SIZE_MAX / sizeof(T))
      return error(CUDAJIT_ERROR_OUT_OF_MEMORY,
                   std::to_string(count) + " elements do not fit in memory");
    void *memory = nullptr;
    if (cudajit_error *failure = call(get(), count * sizeof(T), &memory)) return error(failure);
    return buffer<T>(*this, memory, count, free);
  }

  result<tuning> tune_by(const cudajit_compile_desc &compile, const tune_options &how,
                         const std::vector<cudajit_arg> &args) const {
    struct reporter {
      const tune_options &how;
      detail::callback_guard guard;
    } context{how, {}};
    auto progress = [](void *own, const cudajit_trial *trial, size_t done, size_t total) {
      auto &self = *static_cast<reporter *>(own);
      if (self.how.progress) self.guard.run([&] { self.how.progress(*trial, done, total); });
    };
    std::vector<const char *> parameters = detail::pointers(how.parameters);
    std::vector<const char *> constraints = detail::pointers(how.constraints);
    const cudajit_tune_desc desc{sizeof desc,
                                 &compile,
                                 detail::or_null(how.kernel),
                                 parameters.data(),
                                 parameters.size(),
                                 constraints.data(),
                                 constraints.size(),
                                 {how.size[0], how.size[1], how.size[2]},
                                 detail::or_null(how.block),
                                 detail::or_null(how.tile),
                                 detail::or_null(how.shared_bytes),
                                 args.data(),
                                 args.size(),
                                 how.outputs.data(),
                                 how.outputs.size(),
                                 how.globals.data(),
                                 how.globals.size(),
                                 detail::or_null(how.problem),
                                 how.max_trials,
                                 how.threads,
                                 progress,
                                 &context};
    auto made =
        detail::make<handle<cudajit_tuning>>(cudajit_tuning_release, cudajit_tune, get(), &desc);
    context.guard.rethrow();
    if (!made) return made.error();
    const std::shared_ptr<cudajit_tuning> &owner = made.value().shared();
    const cudajit_launch_desc &shape = *owner->launch;
    return tuning{kernel({owner, owner->kernel}),
                  module({owner, owner->module}, *this),
                  {{shape.grid[0], shape.grid[1], shape.grid[2]},
                   {shape.block[0], shape.block[1], shape.block[2]},
                   shape.shared_bytes},
                  owner};
  }
};

} // namespace CUDAJIT_NAMESPACE_
} // namespace cudajit

#undef CUDAJIT_NAMESPACE_

#endif

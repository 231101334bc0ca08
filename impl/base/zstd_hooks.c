// zstd refers weakly to tracing hooks. Defining them, as "do not trace", keeps those names out of
// the archive's undefined symbols, where a host's own zstd could capture them.
// NOLINTBEGIN(misc-use-internal-linkage)
unsigned long long ZSTD_trace_compress_begin(const void *context) { return (void)context, 0; }
unsigned long long ZSTD_trace_decompress_begin(const void *context) { return (void)context, 0; }
void ZSTD_trace_compress_end(unsigned long long id, const void *trace) { (void)id, (void)trace; }
void ZSTD_trace_decompress_end(unsigned long long id, const void *trace) { (void)id, (void)trace; }
// NOLINTEND(misc-use-internal-linkage)

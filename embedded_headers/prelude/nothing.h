// The build precompiles a header by including it before this file, for only an included file can be
// a system header.

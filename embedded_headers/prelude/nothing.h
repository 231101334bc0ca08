// This is an empty main file. The build precompiles a header by force-including it before this
// file, because only an included file can be a system header.

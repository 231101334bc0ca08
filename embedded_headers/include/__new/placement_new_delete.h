// This empty file replaces libc++'s, because the prelude defines placement new.

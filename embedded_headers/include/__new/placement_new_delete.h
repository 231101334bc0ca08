// In place of libc++'s: the prelude defines placement new.

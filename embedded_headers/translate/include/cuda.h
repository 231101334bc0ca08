// This header is empty, because a translated program gets its contents without an #include.

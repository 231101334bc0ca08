# Builds with only the header and the archive, copied into a project.
app: plain.c cudajit.h libcudajit.a
	$(CC) plain.c libcudajit.a -ldl -lpthread -lm -o $@

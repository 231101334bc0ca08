# The two files, copied into a project.
app: plain.c cudajit.h libcudajit.a
	$(CC) plain.c libcudajit.a -ldl -lpthread -lm -o $@
